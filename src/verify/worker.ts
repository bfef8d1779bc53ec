/** What the thread does in which `verify` reads a pack. */
import type { Job, WorkerMessage } from './core/supervise.js';
import { verifyPack } from './core/verify.js';
import { openPack } from './sources.js';

/** Node closes a worker's files when it ends. */
export async function verifyInWorker(job: Job<string>, send: (message: WorkerMessage) => void): Promise<void> {
  const packs = { pack: openPack(job.pack), previous: job.previous === undefined ? undefined : openPack(job.previous) };
  send({ verification: await verifyPack({ ...job, ...packs }, (step) => send({ step })) });
}
