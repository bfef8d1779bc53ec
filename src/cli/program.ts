/** Everything that the command line and its worker run, as one script. */
export { main } from './main.js';

export const verifier = (): Promise<typeof import('../verify/worker.js')> => import('../verify/worker.js');
