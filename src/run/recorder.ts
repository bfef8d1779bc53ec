/** Stands between the run and the disk, and lets only redacted records through. */

import { formatEvidenceId } from '../formats/ids.js';
import type {
  Capture,
  Conditions,
  Path,
  RawCapture,
  Redacted,
  Result,
  Run,
  RunAttachment,
  Trial,
} from '../formats/index.js';
import type { JudgedCase } from '../judge/script.js';
import { addTrials, concludeResult, listResultEvidence, toTrials } from '../judge/trials.js';
import type { Verdict } from '../judge/verdict.js';
import { hasNewRedactions, redactCapture } from '../redact/apply/capture.js';
import { redactRecord } from '../redact/apply/records.js';
import { type Engagement, redactScope, throwRuleTooBroad } from '../scope/read.js';
import { writeFingerprints } from '../store/fingerprints.js';
import { OpenRun, type RunHeader } from '../store/open-run.js';
import type { JudgedAttempt } from './judge-attempt.js';
import { toRedactedAttempt } from './redacted-attempt.js';

/** What became of a case on a path. */
export interface Outcome
  extends Pick<Result, 'obtained' | 'model' | 'unseen' | 'statement' | 'imported' | 'sharesTrafficOf'> {
  definition: JudgedCase;
  path: Path;
  /** For a workflow, its trials. */
  attempts: JudgedAttempt[];
  /** In place of attempts, if nothing was sent. */
  verdict?: Verdict;
  /** The trials of earlier runs that these carry on. */
  earlierTrials?: Trial[];
}

/** In characters. Up to here, earlier captures are searched again for each new secret. */
const FREE_SWEEPING = 2_000_000;

/** In characters, with something for reading and writing the file. */
function estimateSearchCost({ request, response, stream = '', stderr = '' }: Capture): number {
  return 2000 + request.body.length + (response?.body?.length ?? 0) + stream.length + stderr.length;
}

export class Recorder {
  /** Sees each capture as it is first written. */
  onKept = (_capture: Capture): void => {};
  readonly #engagement: Engagement;
  readonly #header: RunHeader;
  #opened?: OpenRun;
  /** For each capture, how much the redactor knew when it was last searched, and what a search of it costs. */
  readonly #written = new Map<string, { knowledge: number; cost: number }>();
  /** The requirements of a set judge the same captures over and over. */
  readonly #readForSets = new Map<string, Capture>();
  readonly #outcomes: Outcome[] = [];
  #latest?: Capture;
  /** The scope as the constructor redacted it. It is written as it is unless the redactor learns more first. */
  readonly #firstScopeText: Redacted<string>;
  /** How much the redactor knew when the scope was last redacted. */
  #knownForScope: number;
  /** What a search of every capture costs, and what the searches so far have cost. */
  #sweepCost = 0;
  #spentOnSweeps = 0;
  #knowledgeAtSweep = 0;
  #count = 0;

  constructor(engagement: Engagement, header: RunHeader) {
    this.#engagement = engagement;
    this.#header = header;
    redactRecord(header, engagement.redactor); // Only to learn what the cases hold, before the scope is written.
    this.#knownForScope = engagement.redactor.knowledge;
    this.#firstScopeText = this.#redactScopeText();
  }

  /** The run appears on disk with its first entry, so that one in which nothing happens leaves no trace. */
  get #open(): OpenRun {
    if (this.#opened) return this.#opened;
    const { dir, redactor } = this.#engagement;
    const scopeText = redactor.knowledge > this.#knownForScope ? this.#redactScopeText() : this.#firstScopeText;
    this.#opened = new OpenRun(dir, redactRecord(this.#header, redactor), scopeText);
    this.#knownForScope = redactor.knowledge;
    return this.#opened;
  }

  get hasBegun(): boolean {
    return this.#opened !== undefined;
  }

  get run(): string {
    return this.#header.run;
  }

  nextEvidenceId(): string {
    return formatEvidenceId(this.run, ++this.#count);
  }

  attach(attachment: RunAttachment, content: Redacted<Uint8Array>): void {
    this.#open.writeAttachment(
      { ...redactRecord(attachment, this.#engagement.redactor), file: attachment.file },
      content,
    );
  }

  /** `pending` is what its capture will be if no other is ever written. */
  announce(pending: RawCapture, cost: number): void {
    const { id, path, role, origin, startedAt: at } = pending;
    const redacted = redactCapture(pending, this.#engagement.redactor);
    this.#open.announce({ id, case: pending.case, path, role, origin, cost, at, pending: redacted });
  }

  keep(capture: RawCapture): void {
    const { redactor } = this.#engagement;
    const redacted = redactCapture(capture, redactor);
    this.#write(redacted);
    const cost = estimateSearchCost(redacted);
    this.#written.set(capture.id, { knowledge: redactor.knowledge, cost });
    this.#sweepCost += cost;
    this.#sweepIfDue();
    this.onKept(redacted);
  }

  /** If the disk is full, `write` is tried again in the space that the run has held back. */
  withReserve<T>(write: () => T): T {
    return this.#opened ? this.#opened.withReserve(write) : write();
  }

  note(conditions: Conditions): void {
    this.#open.journal(redactRecord({ conditions }, this.#engagement.redactor));
  }

  conclude(outcome: Outcome): Result {
    this.#sweepIfDue();
    this.#outcomes.push(outcome);
    return this.#journalResult(outcome);
  }

  /** Its words are ours, and quote no capture. */
  concludeSet(result: Result): void {
    this.#open.journal(redactRecord({ result }, this.#engagement.redactor));
  }

  seal(state: Run['state'], conditions: Conditions): Run {
    const { redactor } = this.#engagement;
    this.#sweep();
    const scope = redactor.knowledge > this.#knownForScope && redactScope(this.#engagement);
    if (scope) {
      this.#open.writeScope(scope.text);
      this.#open.journal(redactRecord({ header: this.#header }, redactor));
    }
    this.note(conditions);
    this.withReserve(() => writeFingerprints(this.#engagement.dir, this.run, redactor));
    return this.#open.seal(state);
  }

  #redactScopeText(): Redacted<string> {
    return (redactScope(this.#engagement) ?? throwRuleTooBroad()).text;
  }

  #write(capture: Redacted<Capture>): void {
    this.#open.writeCapture(capture);
    this.#latest = capture;
    this.#readForSets.delete(capture.id);
  }

  /** A result is nearly always about the capture that was just written, which may be large to read again. */
  #read(id: string, definition?: JudgedCase): Capture {
    const capture = this.#latest?.id === id ? this.#latest : (this.#readForSets.get(id) ?? this.#open.readCapture(id));
    if (definition?.requirement) this.#readForSets.set(id, capture);
    return capture;
  }

  /** At once in a small run. In a large one only as it grows by multiples, so that the work stays in line with its size. */
  #sweepIfDue(): void {
    const hasLearned = this.#engagement.redactor.knowledge !== this.#knowledgeAtSweep;
    if (hasLearned && this.#spentOnSweeps * 2 <= this.#sweepCost + FREE_SWEEPING) this.#sweep();
  }

  /** A secret that is learned late is removed from earlier captures, and from the results that quote them. */
  #sweep(): void {
    const { redactor } = this.#engagement;
    const changed = new Set<string>();
    for (const [id, { knowledge, cost }] of this.#written) {
      if (knowledge === redactor.knowledge) continue;
      const before = this.#read(id);
      const after = redactCapture(before, redactor);
      this.#written.set(id, { knowledge: redactor.knowledge, cost });
      this.#spentOnSweeps += cost;
      if (!hasNewRedactions(before, after)) continue;
      this.#write(after);
      changed.add(id);
    }
    this.#knowledgeAtSweep = redactor.knowledge;
    for (const outcome of changed.size ? this.#outcomes : []) {
      const ids = outcome.attempts.flatMap(({ opening, evidence }) => [...opening, ...evidence]);
      if (ids.some((id) => changed.has(id))) this.#journalResult(outcome);
    }
  }

  #journalResult(outcome: Outcome): Result {
    const { redactor } = this.#engagement;
    const { definition, path, obtained, unseen, statement, imported, earlierTrials = [] } = outcome;
    const attempts = outcome.attempts.map((attempt) =>
      obtained === 'stated'
        ? { ...attempt, recomputable: false }
        : toRedactedAttempt(attempt, definition, path, (id) => this.#read(id, definition), redactor),
    );
    const made = toTrials(this.run, { obtained, attempts });
    const trials = definition.workflow && made.length ? addTrials(definition.workflow, earlierTrials, made) : undefined;
    const { status, reasonCode, reason } = outcome.verdict ?? concludeResult(attempts, trials);
    const result: Result = {
      case: definition.id,
      path: path.id,
      status,
      reasonCode,
      reason,
      obtained,
      model: outcome.model,
      unseen,
      trials,
      statement,
      imported,
      level: definition.requirement?.level,
      sharesTrafficOf: outcome.sharesTrafficOf,
      evidence: listResultEvidence(attempts),
      attempts,
    };
    const entry = redactRecord({ result }, redactor);
    this.#open.journal(entry);
    return entry.result;
  }
}
