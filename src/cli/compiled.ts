/** Loads the bundled program with the code that V8 compiled from it at build time, which is most of a short command's time. */
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Script } from 'node:vm';
import { assetPath } from '../assets.js';

export type Program = typeof import('./program.js');

export const CACHE = 'dist/program.cache';

/** Under another version of Node, V8 turns the cache down and compiles the source. */
export function loadProgram(): { program: Program; script: Script } {
  const [filename, cache] = [assetPath('dist/program.js'), assetPath(CACHE)];
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });
  return { program: script.runInThisContext()(createRequire(import.meta.url), import.meta.url), script };
}
