/** ZIPs and folders on disk. */
import { createHash } from 'node:crypto';
import { createReadStream, lstatSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import yauzl from 'yauzl';
import { requireText } from '../arguments.js';
import { EvpackError } from '../errors.js';
import { isLinkMode, MAX_FILES, type PackEntry, type PackSource } from './core/source.js';

export interface OpenPack extends PackSource {
  close(): void;
}

const sha256: PackSource['sha256'] = () => createHash('sha256');

function drain(stream: Readable, onChunk: (chunk: Uint8Array) => void): Promise<void> {
  return new Promise((resolve, reject) => stream.on('data', onChunk).on('end', resolve).on('error', reject));
}

function folderPack(folder: string): OpenPack {
  const list = async (): Promise<PackEntry[]> => {
    const entries: PackEntry[] = [];
    const waiting = readdirSync(folder).sort();
    for (const name of waiting) {
      if (entries.length > MAX_FILES) break;
      const path = join(folder, name);
      const stats = lstatSync(path);
      if (stats.isDirectory()) for (const child of readdirSync(path).sort()) waiting.push(`${name}/${child}`);
      else
        entries.push({
          name,
          size: stats.size,
          isLink: !stats.isFile(),
          read: (onChunk) => drain(createReadStream(path), onChunk),
        });
    }
    return entries;
  };
  return { list, sha256, close: () => {} };
}

function zipPack(path: string): OpenPack {
  let opened: yauzl.ZipFile | undefined;
  const list = async (): Promise<PackEntry[]> => {
    // Names are decoded here, since yauzl would give up on the whole ZIP over one bad path.
    const zip = await yauzl.openPromise(path, { autoClose: false, decodeStrings: false });
    opened = zip;
    const entries: PackEntry[] = [];
    for await (const entry of zip.eachEntry()) {
      const name = String(entry.fileName).replaceAll('\\', '/');
      if (entries.length > MAX_FILES) break;
      if (name.endsWith('/')) continue;
      const read: PackEntry['read'] = async (onChunk) => drain(await zip.openReadStreamPromise(entry), onChunk);
      entries.push({ name, size: entry.uncompressedSize, isLink: isLinkMode(entry.externalFileAttributes), read });
    }
    return entries;
  };
  return { list, sha256, close: () => opened?.close() };
}

export function openPack(path: string): OpenPack {
  const stats = statSync(requireText('The pack', path), { throwIfNoEntry: false });
  if (!stats) throw new EvpackError('invalid-input', `There is no ZIP or folder ${path}.`);
  return stats.isDirectory() ? folderPack(path) : zipPack(path);
}

export async function hashFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  await drain(createReadStream(path), (chunk) => hash.update(chunk));
  return hash.digest('hex');
}
