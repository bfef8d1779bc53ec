/** Unpacks the next large files of a ZIP on other threads while this one checks. Most are read in their own order. */
import { setImmediate as turn } from 'node:timers/promises';
import { MEGABYTE } from './core/bytes.js';
import type { PackEntry } from './core/source.js';

/** Below this, a trip to the thread pool costs more than the work. */
export const POOLED_FROM = 64 * 1024;
const AHEAD = { files: 3, bytes: 20 * MEGABYTE };

async function chunksOf(entry: PackEntry): Promise<Uint8Array[] | undefined> {
  const chunks: Uint8Array[] = [];
  // Its fault is reported when its turn comes, and it is read again.
  return entry
    .read((chunk) => chunks.push(chunk))
    .then(
      () => chunks,
      () => undefined,
    );
}

export function readingAhead(entries: PackEntry[]): PackEntry[] {
  const large = entries.filter(({ size }) => size >= POOLED_FROM);
  const positions = new Map(large.map((entry, position) => [entry, position]));
  const unread = new Set(large);
  let ahead = new Map<PackEntry, ReturnType<typeof chunksOf>>();

  const lookBeyond = (position: number): void => {
    let bytes = 0;
    const next = large.slice(position + 1, position + 1 + AHEAD.files).filter((entry) => unread.has(entry));
    const fitting = next.filter(({ size }) => {
      bytes += size;
      return bytes <= AHEAD.bytes;
    });
    ahead = new Map(fitting.map((entry) => [entry, ahead.get(entry) ?? chunksOf(entry)]));
  };

  return entries.map((entry) => {
    const position = positions.get(entry);
    if (position === undefined) return entry;
    const read: PackEntry['read'] = async (onChunk) => {
      const early = ahead.get(entry);
      if (unread.delete(entry)) lookBeyond(position);
      await turn();
      const chunks = await early;
      if (chunks) for (const chunk of chunks) onChunk(chunk);
      else await entry.read(onChunk);
    };
    return { ...entry, read };
  });
}
