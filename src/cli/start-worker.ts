import { parentPort, workerData } from 'node:worker_threads';
import { loadProgram } from './compiled.js';

const { verifyInWorker } = await loadProgram().program.verifier();
await verifyInWorker(workerData, (message) => parentPort?.postMessage(message));
