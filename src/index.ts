/** The library. Everything here is a promise to users, so it is listed by hand. */
export { type DemoOptions, type DemoReport, demo } from './demo/demo.js';
export { type InitOptions, type InitReport, init } from './draft/init.js';
export { type Suggestions, suggest } from './draft/suggest.js';
export { type ErrorCode, EvpackError, type Problem } from './errors.js';
export type { Revision, Status } from './formats/index.js';
export { importEvidence } from './intake/import.js';
export type { ImportOptions, RecordOptions } from './intake/options.js';
export { record } from './intake/record.js';
export { type PurgeOptions, type PurgeReport, purge } from './keep/purge.js';
export { status } from './keep/status.js';
export type { EngagementStatus, StatusReport } from './keep/status-report.js';
export type { PackOptions, PackReport } from './pack/options.js';
export { pack } from './pack/pack.js';
export { type RedactOptions, type RedactReport, redact } from './pack/redact-file.js';
export type { Progress } from './progress.js';
export { type CheckReport, check } from './run/check.js';
export { type Briefing, type ObserveOptions, observe } from './run/observe.js';
export type { CaseResult, RunOptions, RunReport, StopReport } from './run/reports.js';
export { type RetestOptions, retest } from './run/retest.js';
export { run } from './run/run.js';
export { type ResumeOptions, resume, type StopOptions, stop } from './run/stop.js';
export type {
  CheckName,
  NotRecomputable,
  PackCheck,
  PackProblem,
  SignatureReport,
  VerdictTally,
} from './verify/core/report.js';
export { type VerifyOptions, type VerifyReport, verify } from './verify/verify.js';
