/** The thread in which `verify` reads a pack. */
import { parentPort, workerData } from 'node:worker_threads';
import type { Job, WorkerMessage } from './core/supervise.js';
import { verifyPack } from './core/verify.js';
import { openPack } from './sources.js';

const send = (message: WorkerMessage): void => parentPort?.postMessage(message);

// Node closes a worker's files when it ends.
const job: Job<string> = workerData;
const packs = { pack: openPack(job.pack), previous: job.previous === undefined ? undefined : openPack(job.previous) };
send({ verification: await verifyPack({ ...job, ...packs }, (step) => send({ step })) });
