export interface PackEntry {
  /** With forward slashes. */
  name: string;
  size: number;
  isLink: boolean;
  /** Hands over the content piece by piece. Rejects if it cannot be read. */
  read(onChunk: (chunk: Uint8Array) => void): Promise<void>;
}

export interface Sha256 {
  update(chunk: Uint8Array): unknown;
  digest(): Uint8Array;
}

/** A ZIP or a folder, and a way to hash. Node and the browser each supply their own. */
export interface PackSource {
  /** Files only. May stop once there are more than MAX_FILES. */
  list(): Promise<PackEntry[]>;
  sha256(): Sha256;
}

export const MAX_FILES = 100_000;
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

/** The Unix mode in a ZIP entry's attributes says whether it is a symbolic link. */
export function isLinkMode(externalAttributes: number): boolean {
  return ((externalAttributes >>> 16) & 0o170000) === 0o120000;
}
