// Writes V8's code cache. V8 compiles a function when it is first called, so the demo is run first.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CACHE, loadProgram } from '../dist/compiled.js';

const { program, script } = loadProgram();
const dir = mkdtempSync(join(tmpdir(), 'evpack-build-'));
try {
  for (const command of ['demo', 'check', 'status']) await program.main([command, dir]);
  const { verifyInWorker } = await program.verifier();
  await verifyInWorker({ pack: join(dir, 'deliveries/001/demo-reader-001.zip'), stalled: [] }, () => {});
} finally {
  writeFileSync(CACHE, script.createCachedData());
  rmSync(dir, { recursive: true, force: true });
}
