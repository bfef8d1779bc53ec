/** The worker in which verify.html reads a pack. */
import type { Job, WorkerMessage } from '../core/supervise.js';
import { verifyPack } from '../core/verify.js';
import { sourceOf } from './blobs.js';

const send = (message: WorkerMessage): void => postMessage(message);

addEventListener('message', ({ data: job }: MessageEvent<Job<Blob>>) => {
  const packs = { pack: sourceOf(job.pack), previous: job.previous && sourceOf(job.previous) };
  verifyPack({ ...job, ...packs }, (step) => send({ step })).then(
    (verification) => send({ verification }),
    reportError,
  );
});
