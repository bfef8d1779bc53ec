// Builds dist/. Everything is bundled: the command starts faster, and an install needs no other package.
import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { generate } from './generate.mjs';

const FONTS = {
  regular: 'inter/400Regular/Inter_400Regular.ttf',
  italic: 'inter/400Regular_Italic/Inter_400Regular_Italic.ttf',
  bold: 'inter/600SemiBold/Inter_600SemiBold.ttf',
  mono: 'noto-sans-mono/400Regular/NotoSansMono_400Regular.ttf',
};
const FONT_PACKAGES = ['inter', 'noto-sans-mono'].map((name) => `node_modules/@expo-google-fonts/${name}`);

// Loading is most of what a short command does, so what is never called stays out.
const trimming = {
  name: 'trimming',
  setup(bundler) {
    // Only WOFF2 needs it, and such fonts are refused.
    bundler.onResolve({ filter: /^brotli\// }, () => ({ path: 'brotli', namespace: 'absent' }));
    bundler.onLoad({ filter: /./, namespace: 'absent' }, () => ({ contents: 'export default undefined' }));
    // pdf-lib does not declare that its modules only define things.
    bundler.onResolve({ filter: /^\./ }, ({ path, resolveDir }) =>
      /pdf-lib[\\/]es/.test(resolveDir) ? { path: join(resolveDir, path), sideEffects: false } : undefined,
    );
  },
};

const bundleProgram = () =>
  build({
    entryPoints: {
      cli: 'src/cli/main.ts',
      relay: 'src/cli/relay.ts',
      index: 'src/index.ts',
      'verify-worker': 'src/verify/worker.ts',
    },
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    mainFields: ['module', 'main'],
    metafile: true,
    minifyWhitespace: true,
    minifySyntax: true,
    legalComments: 'none',
    plugins: [trimming],
    // Bundled CommonJS packages still call require() for Node's own modules.
    banner: { js: "import{createRequire as __require_}from'node:module';const require=__require_(import.meta.url);" },
  });

/** Every pack carries the page, and the verifier never says where in a schema a rule stands. */
const withoutSchemaPaths = {
  name: 'without-schema-paths',
  setup: ({ onLoad }) =>
    onLoad({ filter: /generated.validators\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(/schemaPath:"[^"]*",/g, ''),
    })),
};

async function pageScript(entry) {
  const options = { bundle: true, minify: true, format: 'iife', write: false, metafile: true, legalComments: 'none' };
  const bundle = await build({
    entryPoints: [entry],
    mainFields: ['browser', 'module', 'main'],
    plugins: [withoutSchemaPaths],
    ...options,
  });
  const notices = licences(packagesOf(bundle)).replaceAll('*/', '* /');
  const script = `${bundle.outputFiles[0].text}/*\n${notices}\n*/`.replaceAll('</script', '<\\/script');
  if (script.includes('<!--')) throw new Error(`${entry} holds "<!--", after which HTML may miss the end of a script.`);
  return script;
}

async function bundleVerifierPage() {
  const [worker, main] = await Promise.all(['worker', 'main'].map((name) => pageScript(`src/verify/page/${name}.ts`)));
  const page = readFileSync('templates/verify.html', 'utf8');
  writeFileSync(
    'dist/verify.html',
    page.replace(/(<script[^>]*>)(?=<\/script>)/g, (tag) => tag + (tag.includes('id="worker"') ? worker : main)),
  );
}

function packagesOf({ metafile }) {
  const folders = Object.keys(metafile.inputs).map((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0]);
  return [...new Set(folders.filter(Boolean))].sort();
}

function licences(folders) {
  const notices = folders.map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    const texts = files.map((file) => readFileSync(`${folder}/${file}`, 'utf8').replaceAll('\r', ''));
    return [`== ${name} ${version} (${license}) ==`, ...texts].join('\n\n');
  });
  return notices.join('\n\n');
}

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist/fonts', { recursive: true });
await generate();
const program = await bundleProgram();
await bundleVerifierPage();
chmodSync('dist/cli.js', 0o755);
for (const [face, file] of Object.entries(FONTS)) {
  copyFileSync(`node_modules/@expo-google-fonts/${file}`, `dist/fonts/${face}.ttf`);
}
writeFileSync('dist/third-party-licences.txt', licences([...packagesOf(program), ...FONT_PACKAGES]));
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--noCheck'], { stdio: 'inherit' });
