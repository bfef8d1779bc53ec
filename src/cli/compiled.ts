/** Loads the parts of the bundled program, each with the code that V8 compiled from it at build time. */
import type { Script } from 'node:vm';

// An import would also load everything that these modules offer lazily.
const { existsSync, readFileSync } = process.getBuiltinModule('node:fs');
const { fileURLToPath } = process.getBuiltinModule('node:url');
const vm = process.getBuiltinModule('node:vm');

interface Entries {
  './main.js': typeof import('./main.js');
  './verifier.js': typeof import('../verify/worker.js');
}

const FOLDER = fileURLToPath(new URL('program/', import.meta.url));

export const loaded = new Map<string, { script: Script; cache: string; exports: object }>();

function builtIn(name: string): object {
  const module = process.getBuiltinModule(name);
  if (!module) throw new Error(`${name} is not part of the program.`);
  return module;
}

function required(name: string): object {
  if (!name.startsWith('./')) return builtIn(name);
  const known = loaded.get(name);
  if (known) return known.exports;
  const filename = FOLDER + name.slice(2);
  const cache = `${filename}.cache`;
  // Under another version of Node, V8 turns the cache down and compiles the source.
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new vm.Script(readFileSync(filename, 'latin1'), { filename, cachedData });
  const module = { exports: {} };
  script.runInThisContext()(module, required, import.meta.url);
  // No export changes later, and values are quicker to reach than getters.
  const exports = { __esModule: true, ...module.exports };
  loaded.set(name, { script, cache, exports });
  return exports;
}

export const load = <Name extends keyof Entries>(name: Name): Entries[Name] => required(name) as Entries[Name];
