/** A fault of the container that has a problem code of its own. */
export class PackFault extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export interface PackEntry {
  /** With forward slashes. */
  name: string;
  size: number;
  isLink: boolean;
  fault?: PackFault;
  /** Hands over the content in pieces that are the caller's to keep. Rejects if it cannot be read. */
  read(onChunk: (chunk: Uint8Array) => void): Promise<void>;
}

export interface Sha256 {
  update(chunk: Uint8Array): unknown;
  digest(): Uint8Array;
}

/** A ZIP or a folder, and a way to hash. Node and the browser each supply their own. */
export interface PackSource {
  /** Files only. Throws a PackFault if the pack as a whole cannot be read. */
  list(): Promise<PackEntry[]>;
  sha256(): Sha256;
}

export const MAX_FILES = 100_000;
// Zipping again can add an entry for each folder, and on macOS one of litter for each file.
export const MAX_ENTRIES = 3 * MAX_FILES;
export const MAX_UNPACKED_BYTES = 4 * 1024 ** 3;

export const MANIFEST = 'manifest-sha256.txt';
export const TAG_MANIFEST = 'tagmanifest-sha256.txt';
export const SIGNATURE = `${TAG_MANIFEST}.sig`;
export const SIGNATURE_NAMESPACE = 'evidence-pack';

/** Where a later pack keeps a delivery's manifests. RFC 8493 does not let them keep their names. */
export function historyOf(delivery: string): { manifest: string; tagManifest: string; signature: string } {
  return {
    manifest: `history/${delivery}/payload-hashes.txt`,
    tagManifest: `history/${delivery}/tag-hashes.txt`,
    signature: `history/${delivery}/tag-hashes.txt.sig`,
  };
}

export function leavesTheFolder(name: string): boolean {
  return /^\/|^[a-z]:|(^|\/)\.\.(\/|$)|\0/i.test(name);
}
