import { statSync } from 'node:fs';
import { type Verification, verifyPack } from './core/verify.js';
import { hashFile, openPack } from './sources.js';

export interface VerifyOptions {
  /** An earlier delivery, which this one must hold unchanged. */
  previous?: string;
}

export interface VerifyReport extends Verification {
  /** Of the ZIP itself, to compare with one received by another route. */
  sha256?: string;
}

/** Checks a ZIP or an unpacked folder for changed, missing and added files. Faults are reported, not thrown. */
export async function verify(pack: string, options: VerifyOptions = {}): Promise<VerifyReport> {
  const source = openPack(pack);
  const previous = options.previous === undefined ? undefined : openPack(options.previous);
  try {
    const [verification, sha256] = await Promise.all([
      verifyPack(source, previous),
      statSync(pack).isFile() ? hashFile(pack) : undefined,
    ]);
    return { ...verification, sha256 };
  } finally {
    source.close();
    previous?.close();
  }
}
