import { join } from 'node:path';
import type { Scope, Usage } from '../formats/index.js';
import { addCost } from '../scope/permissions.js';
import { parseStoredScope } from '../scope/read.js';
import { readDeliveries, type StoredDelivery } from './deliveries.js';
import { damaged, readStored, sha256 } from './files.js';
import { withLock } from './lock.js';
import { sealInterrupted } from './open-run.js';
import { readRuns, runFolder, type StoredRun } from './runs.js';

/** Everything that an engagement has recorded and delivered. */
export interface History {
  runs: StoredRun[];
  deliveries: StoredDelivery[];
  /** A run that had been cut short, and was sealed just now. */
  recovered?: string;
}

function readHistory(dir: string): History {
  const history = { runs: readRuns(dir), deliveries: readDeliveries(dir) };
  for (const [position, { run, seal }] of history.deliveries.at(-1)?.index.runs.entries() ?? []) {
    if (history.runs[position]?.sealHash !== seal) {
      throw damaged(runFolder(dir, run), 'The run was removed or changed after it was delivered.');
    }
  }
  return history;
}

/** Takes the lock, and first finishes what a command that died left open. */
export function withHistory<T>(dir: string, work: (history: History) => Promise<T>): Promise<T> {
  return withLock(dir, () => {
    const recovered = sealInterrupted(dir);
    return work({ ...readHistory(dir), recovered });
  });
}

export function usageOf({ runs }: History): Usage {
  return runs.reduce(
    (sum, { record: { usage } }) => ({ requests: sum.requests + usage.requests, cost: addCost(sum.cost, usage.cost) }),
    { requests: 0, cost: 0 },
  );
}

/** The scope as the customer received it. */
export function deliveredScope({ folder, index }: StoredDelivery): Scope {
  const file = join(folder, 'scope.yaml');
  const content = readStored(file);
  const listed = index.records.find((entry) => entry.file === `data/deliveries/${index.delivery}/scope.yaml`);
  if (sha256(content) !== listed?.sha256) throw damaged(file, 'The file has changed since it was delivered.');
  return parseStoredScope(file, content.toString());
}
