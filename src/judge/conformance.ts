import type { RawCapture } from '../formats/index.js';
import { unknown, type Verdict } from './verdict.js';

export function judgeSuiteOutput(captures: RawCapture[]): Verdict {
  return unknown('awaiting-review', `A person has yet to judge ${captures.length} checks.`);
}
