/** What is known of a delivered engagement once its evidence may be gone. */
import type { Purge } from '../formats/index.js';
import { readDeliveries } from '../store/deliveries.js';
import { deliveredScope, usageOf } from '../store/history.js';
import { sealInterrupted } from '../store/open-run.js';
import { readPurges, retentionOf } from '../store/retention.js';
import { readRuns, type StoredRun } from '../store/runs.js';

export type Remains = Omit<Purge, 'format' | 'purge' | 'at' | 'deleted'>;

/** Damage must not keep evidence past its date. */
function readableRuns(dir: string): StoredRun[] {
  try {
    sealInterrupted(dir);
    return readRuns(dir);
  } catch {
    return [];
  }
}

/** Undefined before the first delivery. The terms are those that the customer last received. The caller holds the lock. */
export function remainsOf(dir: string): Remains | undefined {
  const purge = readPurges(dir).at(-1);
  if (purge) return { evidenceUntil: purge.evidenceUntil, reportsUntil: purge.reportsUntil, summary: purge.summary };
  const last = readDeliveries(dir).at(-1);
  if (!last) return undefined;
  const runs = readableRuns(dir);
  const { engagement, delivery, deliveredAt, retestUntil, results } = last.index;
  return {
    ...retentionOf(deliveredScope(last), last.index, runs.at(-1)?.record.endedAt),
    summary: {
      engagement,
      delivery,
      deliveredAt,
      retestUntil,
      runs: Math.max(runs.length, last.index.runs.length),
      usage: usageOf({ runs }),
      results: results.map(({ case: id, path, status, reasonCode, obtained }) => ({
        case: id,
        path,
        status,
        reasonCode,
        obtained,
      })),
    },
  };
}
