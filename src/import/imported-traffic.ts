import type { RawCapture, Result } from '../formats/index.js';
import type { Verdict } from '../judge/verdict.js';

/** A capture that does not yet have its place in a run. */
export type ImportedExchange = Omit<RawCapture, 'format' | 'id' | 'case' | 'path' | 'attempt' | 'origin' | 'transport'>;

/** What was read from a file. */
export interface ImportedTraffic {
  exchanges: ImportedExchange[];
  imported: Omit<NonNullable<Result['imported']>, 'file' | 'kept' | 'remarks'>;
  remarks: string[];
  /** A verdict to take the place of one that claims more than the file can show. */
  downgrade?(verdict: Pick<Verdict, 'status' | 'reasonCode'>, captures: RawCapture[]): Verdict | undefined;
}

/** In UTC. A time that names no zone is read as UTC, so that the record does not depend on where it is imported. */
export function parseTimestamp(written: string | undefined): string | undefined {
  const [, local, zone = 'Z'] = /^(\d{4}-\d\d-\d\d[T ][\d:.]+) ?(Z|[+-]\d\d:?\d\d)?$/i.exec(written ?? '') ?? [];
  if (!local) return undefined;
  const time: string | null = new Date(`${local.replace(' ', 'T')}${zone}`).toJSON();
  // A zone can move the time out of the years that have four digits.
  return time && /^\d{4}-/.test(time) ? time : undefined;
}
