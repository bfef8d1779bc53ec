// Loading is most of what a short command does, so the bundle leaves out what its libraries load and evpack never calls.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const ABSENT = 'module.exports = {}';
/** By the name that is imported: who imports it, and what stands in for it. */
const STAND_INS = [
  // Only WOFF2 needs it, and such fonts are refused.
  [/^brotli\//, /fontkit/, ABSENT],
  // PDF/A embeds every font, so the metrics of the standard ones are never read.
  [/\.compressed\.json$/, /pdf-lib/, ABSENT],
  // For tar files, folders and files on disk; evpack appends buffers to a ZIP.
  [/^(tar-stream|readdir-glob|lazystream)$/, /archiver/, ABSENT],
  // For subcommands that are programs of their own.
  [/^node:child_process$/, /commander/, ABSENT],
  // Node has both built in.
  [/^readable-stream$/, /./, 'module.exports = require("node:stream")'],
  [/^crc-32$/, /./, 'exports.buf = (bytes, sum = 0) => require("node:zlib").crc32(bytes, sum >>> 0) | 0'],
];

/** fontkit unpacks its Unicode tables as it loads. Only text that has to be shaped needs them. */
function withLazyTables(source) {
  const lazy = source.replace(/new unicode_trie_default\(.*\)(?=;)/g, 'lazyTrie(() => $&)');
  if (lazy === source) throw new Error('fontkit no longer makes its tables in the way that the build expects.');
  return `${lazy}\nfunction lazyTrie(make, trie) { return { get: (point) => (trie ??= make()).get(point) }; }`;
}

export const trimming = {
  name: 'trimming',
  setup(bundler) {
    for (const [filter, importers, contents] of STAND_INS) {
      bundler.onResolve({ filter }, ({ path, importer }) =>
        importers.test(/node_modules(?!.*node_modules).*/.exec(importer)?.[0] ?? '')
          ? { path, namespace: 'stand-in', pluginData: contents }
          : undefined,
      );
    }
    bundler.onLoad({ filter: /./, namespace: 'stand-in' }, ({ pluginData }) => ({ contents: pluginData }));
    bundler.onLoad({ filter: /fontkit[\\/]dist[\\/][\w-]*module\.mjs$/ }, ({ path }) => ({
      contents: withLazyTables(readFileSync(path, 'utf8')),
    }));
    // pdf-lib does not declare that its modules only define things.
    bundler.onResolve({ filter: /^\./ }, ({ path, resolveDir }) =>
      /pdf-lib[\\/]es/.test(resolveDir) ? { path: join(resolveDir, path), sideEffects: false } : undefined,
    );
  },
};
