/** Makes a run of evidence that another program recorded. */
import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { StopConditions, withholdCapture } from '../client/stop-conditions.js';
import type { ImportOptions } from '../commands/import-options.js';
import { requireText } from '../common/arguments.js';
import type { RawCapture, Run } from '../formats/index.js';
import { at, parseJsonAsDoubles } from '../json/exact.js';
import { redactCapture } from '../redact/apply/capture.js';
import { redactRecord } from '../redact/apply/records.js';
import { updateConditions } from '../run/conditions.js';
import { judgeRawAttempt } from '../run/judge-attempt.js';
import { createRunRecord } from '../run/new-run.js';
import type { OneCase } from '../run/one-case.js';
import { parseScenario, readScenarios } from './conformance/files.js';
import { importSuiteOutput } from './conformance/read.js';
import { importHar } from './har/read.js';
import type { ImportedExchange, ImportedTraffic } from './imported-traffic.js';
import { parseJsonFile, readJsonText } from './json-file.js';
import { findScopeViolations } from './outside-scope.js';
import { refuse } from './refusals.js';

/** A sealed run cannot be taken back, and one that filled the pack would make delivery impossible. */
const MAX_EXCHANGES = 50_000;

interface TimeSpan {
  from: string;
  until: string;
}

function getTimeSpan(exchanges: ImportedExchange[]): TimeSpan {
  const times = exchanges.flatMap(({ startedAt, endedAt }) => [startedAt, endedAt]).sort();
  return { from: times[0] ?? '', until: times.at(-1) ?? '' };
}

/** Evidence counts once, and only for the version that it was made on. */
function assertFresh(file: string, { from, until }: TimeSpan, { history, definition, path }: OneCase): void {
  const last = history.deliveries.at(-1)?.index;
  if (last && from < last.deliveredAt)
    refuse(`${file} begins at ${from}, before delivery ${last.delivery}. A re-test needs evidence of the new version.`);
  if (!definition.workflow) return;
  for (const { record } of history.runs) {
    const { imported } =
      record.results.find((result) => result.case === definition.id && result.path === path.id) ?? {};
    if (imported?.from && imported.until && from <= imported.until && until >= imported.from)
      refuse(`${file} covers the same time as the trial in run ${record.run}. Each trial needs traffic of its own.`);
  }
}

function readTraffic(file: string, one: OneCase, options: ImportOptions): ImportedTraffic {
  if (statSync(requireText('The file', file), { throwIfNoEntry: false })?.isDirectory())
    return importSuiteOutput(file, readScenarios(file), one, options);
  const text = readJsonText(file);
  if (/^\s*\[/.test(text)) return importSuiteOutput(file, [parseScenario(file, text)], one, options);
  // The bodies are strings, so their numbers stay exact.
  const har = parseJsonFile(file, text, parseJsonAsDoubles);
  if (!Array.isArray(at(har, 'log', 'entries')))
    refuse(`${file} is neither a HAR file, which has log.entries, nor the suite's checks.json, which is a list.`);
  if ((options.suiteVersion ?? options.command ?? options.requirements) !== undefined)
    refuse(`${file} is a HAR file. --suite-version, --command and --requirements are for the conformance suite.`);
  return importHar(file, har, one);
}

export function recordImport(file: string, one: OneCase, options: ImportOptions): Run {
  const { engagement, history, definition, path, plan, earlierTrials } = one;
  const { scope, redactor } = engagement;
  const { exchanges, imported, remarks, downgrade } = readTraffic(file, one, options);
  if (exchanges.length > MAX_EXCHANGES) refuse(`${file} passes the limit of 50,000 entries for one import.`);
  const span = getTimeSpan(exchanges);
  assertFresh(file, span, one);
  const { recorder, conditions } = createRunRecord(engagement, history, plan);
  // There is no testing to halt. A foreign credential is redacted like any other.
  const stopConditions = new StopConditions({ ...scope.authorization, onForeignCredential: 'redact' }, redactor);
  const stopReasons: string[] = [];
  const captures = exchanges.map((exchange): RawCapture => {
    const place = { id: recorder.nextEvidenceId(), case: definition.id, path: path.id, attempt: 1 };
    const capture: RawCapture = { format: 1, ...place, origin: 'imported', transport: path.transport, ...exchange };
    // Every secret is learned before the first capture is written, so that none is on disk even for a moment.
    redactCapture(capture, redactor);
    const trigger = stopConditions.findTrigger(capture);
    if (!trigger) return capture;
    stopReasons.push(trigger.reason);
    return withholdCapture(capture, trigger);
  });
  if (stopReasons.length) {
    const more = stopReasons.length > 1 ? `, as are ${stopReasons.length - 1} more` : '';
    remarks.push(`${stopReasons[0]} It is withheld${more}. Tell ${scope.authorization.contact}.`);
  }
  remarks.push(...findScopeViolations(captures, scope, path));
  const origin = { ...imported, ...span, file: basename(resolve(file)), kept: captures.length, remarks };
  // The suite's command may hold a token, which has to be learned before the captures are written.
  redactRecord(origin, redactor);

  const attempt = judgeRawAttempt(definition, path, { opening: [], captures }, 1, new Date().toISOString());
  for (const capture of captures) {
    updateConditions(conditions, scope, capture);
    recorder.keep(capture);
  }
  const attempts = [{ ...attempt, ...downgrade?.(attempt, captures) }];
  recorder.conclude({ definition, path, obtained: 'imported', attempts, earlierTrials, imported: origin });
  return recorder.seal('finished', conditions);
}
