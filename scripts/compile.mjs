// Writes V8's code cache. V8 compiles a function when it is first called, so the demo is run first.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import v8 from 'node:v8';
import { load, loaded } from '../dist/compiled.js';

// A cache fits only the flags that it was made under, so the commands may set none, and this one is undone.
const { setFlagsFromString } = v8;
v8.setFlagsFromString = () => {};
// V8 would drop the code of what ran early.
setFlagsFromString('--no-flush-bytecode');
const { main } = load('./main.js');
const dir = mkdtempSync(join(tmpdir(), 'evpack-build-'));
const pack = join(dir, 'deliveries/001/demo-reader-001.zip');
try {
  await main(['--help']);
  for (const command of ['demo', 'check', 'status']) await main([command, dir]);
  await main(['redact', join(dir, 'runs/001/run.json')]);
  await main(['verify', pack]);
  await load('./verifier.js').verifyInWorker({ pack, stalled: [] }, () => {});
} finally {
  setFlagsFromString('--flush-bytecode');
  for (const { cache, script } of loaded.values()) writeFileSync(cache, script.createCachedData());
  rmSync(dir, { recursive: true, force: true });
}
