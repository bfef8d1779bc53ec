// Builds dist/. Everything is bundled: the command starts faster, and an install needs no other package.
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';
import { build, transform } from 'esbuild';
import { generate } from './generate.mjs';
import { trimming } from './trimming.mjs';

const FONTS = {
  regular: 'inter/400Regular/Inter_400Regular.ttf',
  italic: 'inter/400Regular_Italic/Inter_400Regular_Italic.ttf',
  bold: 'inter/600SemiBold/Inter_600SemiBold.ttf',
  mono: 'noto-sans-mono/400Regular/NotoSansMono_400Regular.ttf',
};
const FONT_PACKAGES = ['inter', 'noto-sans-mono'].map((name) => `node_modules/@expo-google-fonts/${name}`);

const FOR_NODE = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  metafile: true,
  minifyWhitespace: true,
  minifySyntax: true,
  legalComments: 'none',
  plugins: [trimming],
};

const bundleLibrary = () =>
  build({
    ...FOR_NODE,
    entryPoints: ['src/index.ts'],
    outdir: 'dist',
    splitting: true,
    format: 'esm',
    // Bundled CommonJS packages still call require() for Node's own modules.
    banner: { js: "import{createRequire as __require_}from'node:module';const require=__require_(import.meta.url);" },
  });

const bundleStarters = () =>
  build({
    ...FOR_NODE,
    entryPoints: {
      cli: 'src/cli/start.ts',
      'verify-worker': 'src/cli/start-worker.ts',
      relay: 'src/cli/relay.ts',
      compiled: 'src/cli/compiled.ts',
    },
    outdir: 'dist',
    format: 'esm',
  });

/** esbuild leaves a few other characters in regular expressions. As ASCII, a source is read without decoding. */
const asAscii = (code) =>
  code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Split, so that a command loads only its own parts. Each becomes a script, as Node 20 cannot cache a module's code. */
async function bundleProgram() {
  const bundle = await build({
    ...FOR_NODE,
    entryPoints: { main: 'src/cli/main.ts', verifier: 'src/verify/worker.ts' },
    outdir: 'dist/program',
    splitting: true,
    format: 'esm',
    define: { 'import.meta.url': 'moduleUrl' },
    write: false,
  });
  for (const { path, text } of bundle.outputFiles) {
    const { code } = await transform(text, {
      format: 'cjs',
      minifyWhitespace: true,
      supported: { 'dynamic-import': false },
    });
    writeFileSync(path, `(function(module,require,moduleUrl){"use strict";${asAscii(code)}})`);
  }
  return bundle;
}

async function compileKernel() {
  const flags = '--outFile dist/sieve.wasm -O3 --runtime stub --enable simd --noAssert'.split(' ');
  const { error, stderr } = await asc.main(['src/redact/sieve/kernel/index.ts', ...flags]);
  if (error) throw new Error(stderr.toString());
}

async function pageScript(entry) {
  const options = { bundle: true, minify: true, format: 'iife', write: false, metafile: true, legalComments: 'none' };
  const bundle = await build({
    entryPoints: [entry],
    mainFields: ['browser', 'module', 'main'],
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
for (const folder of ['fonts', 'program']) mkdirSync(`dist/${folder}`, { recursive: true });
await generate();
const [program] = await Promise.all([
  bundleProgram(),
  bundleLibrary(),
  bundleStarters(),
  bundleVerifierPage(),
  compileKernel(),
]);
chmodSync('dist/cli.js', 0o755);
for (const [face, file] of Object.entries(FONTS)) {
  copyFileSync(`node_modules/@expo-google-fonts/${file}`, `dist/fonts/${face}.ttf`);
}
writeFileSync('dist/third-party-licences.txt', licences([...packagesOf(program), ...FONT_PACKAGES]));
// Without the cache the program is only slower, so a machine that cannot run the demo can still build.
spawnSync(process.execPath, ['scripts/compile.mjs'], { env: { ...process.env, EVPACK_FIRM: '' }, timeout: 60_000 });
rmSync('dist/compiled.js');
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--noCheck'], { stdio: 'inherit' });
