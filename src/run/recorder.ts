/** Stands between the run and the disk, and lets only redacted records through. */
import type { Attempt, Case, Conditions, Path, RawCapture, Result, Run } from '../formats/index.js';
import type { Verdict } from '../judge/verdict.js';
import { type JudgedAttempt, worded } from '../redact/attempts.js';
import { redactCapture } from '../redact/capture.js';
import { redactRecord } from '../redact/records.js';
import { type Engagement, overreachingRule, redactedScope } from '../scope/read.js';
import { writeFingerprints } from '../store/fingerprints.js';
import { type JournalledRequest, OpenRun, type RunHeader } from '../store/open-run.js';

/** What became of a case on a path: attempts, or a verdict for which nothing was sent. */
export type Outcome = { definition: Case; path: Path } & ({ attempts: JudgedAttempt[] } | { verdict: Verdict });

export class Recorder {
  readonly #engagement: Engagement;
  readonly #header: RunHeader;
  readonly #open: OpenRun;
  /** For each capture, how much the redactor knew when it was written. */
  readonly #written = new Map<string, number>();
  readonly #outcomes: Outcome[] = [];
  readonly #knownAtStart: number;
  #sweptAt = 0;

  constructor(engagement: Engagement, header: RunHeader) {
    const { dir, redactor } = engagement;
    this.#engagement = engagement;
    this.#header = header;
    redactRecord(header, redactor); // Only to learn what the cases hold, before the scope is written.
    this.#open = new OpenRun(
      dir,
      redactRecord(header, redactor),
      (redactedScope(engagement) ?? overreachingRule()).text,
    );
    this.#knownAtStart = redactor.knowledge;
  }

  get run(): string {
    return this.#open.run;
  }

  announce(request: JournalledRequest): void {
    this.#open.journal({ request });
  }

  keep(capture: RawCapture): void {
    const { redactor } = this.#engagement;
    this.#open.writeCapture(redactCapture(capture, redactor));
    this.#written.set(capture.id, redactor.knowledge);
  }

  note(conditions: Conditions): void {
    this.#open.journal(redactRecord({ conditions }, this.#engagement.redactor));
  }

  conclude(outcome: Outcome): Result {
    // At once in a small run; in a large one less often, so that the work stays in line with its size.
    if (this.#written.size < 100 || this.#written.size > this.#sweptAt * 1.5) this.#sweep();
    this.#outcomes.push(outcome);
    return this.#journalResult(outcome);
  }

  seal(state: Run['state'], conditions: Conditions): Run {
    const { redactor } = this.#engagement;
    this.#sweep();
    const scope = redactor.knowledge > this.#knownAtStart && redactedScope(this.#engagement);
    if (scope) {
      this.#open.writeScope(scope.text);
      this.#open.journal(redactRecord({ header: this.#header }, redactor));
    }
    this.note(conditions);
    writeFingerprints(this.#engagement.dir, this.run, redactor);
    return this.#open.seal(state);
  }

  /** A secret that is learned late is removed from earlier captures, and from the results that quote them. */
  #sweep(): void {
    const { redactor } = this.#engagement;
    const changed = new Set<string>();
    for (const [id, knowledge] of this.#written) {
      if (knowledge === redactor.knowledge) continue;
      const before = this.#open.readCapture(id);
      const after = redactCapture(before, redactor);
      this.#written.set(id, redactor.knowledge);
      if (JSON.stringify(after) === JSON.stringify(before)) continue;
      this.#open.writeCapture(after);
      changed.add(id);
    }
    this.#sweptAt = this.#written.size;
    for (const outcome of changed.size ? this.#outcomes : []) {
      const ids =
        'attempts' in outcome ? outcome.attempts.flatMap(({ opening, evidence }) => [...opening, ...evidence]) : [];
      if (ids.some((id) => changed.has(id))) this.#journalResult(outcome);
    }
  }

  #journalResult(outcome: Outcome): Result {
    const { redactor } = this.#engagement;
    const attempts =
      'attempts' in outcome
        ? outcome.attempts.map((attempt) =>
            worded(attempt, outcome.definition, outcome.path, (id) => this.#open.readCapture(id), redactor),
          )
        : [];
    const { status, reasonCode, reason } = 'verdict' in outcome ? outcome.verdict : (attempts.at(-1) as Attempt);
    const result: Result = {
      case: outcome.definition.id,
      path: outcome.path.id,
      status,
      reasonCode,
      reason,
      obtained: attempts.length ? 'scripted' : 'not-executed',
      evidence: [...new Set(attempts.flatMap(({ opening, evidence }) => (evidence.length ? evidence : opening)))],
      attempts,
    };
    const entry = redactRecord({ result }, redactor);
    this.#open.journal(entry);
    return entry.result;
  }
}
