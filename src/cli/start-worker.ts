import { load } from './compiled.js';

const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads');

await load('./verifier.js').verifyInWorker(workerData, (message) => parentPort?.postMessage(message));
