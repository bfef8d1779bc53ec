/** Checks a pack against its manifests. It extracts nothing, and uses nothing of Node's. */
import { messageOf } from '../../errors.js';
import { listAt, textAt, tryParseJson } from '../../json/exact.js';
import {
  historyOf,
  MANIFEST,
  MAX_FILES,
  MAX_UNPACKED_BYTES,
  type PackEntry,
  type PackSource,
  TAG_MANIFEST,
} from './source.js';

export interface PackProblem {
  code: string;
  /** Its path within the pack. */
  file: string;
  message: string;
}

export interface Verification {
  ok: boolean;
  problems: PackProblem[];
  /** How many files matched their hashes. */
  files: number;
  /** Things worth knowing that are not faults. */
  notes: string[];
}

const MAX_TEXT_BYTES = 128 * 1024 * 1024;
const LITTER = /(^|\/)(__MACOSX\/.*|\.DS_Store|Thumbs\.db)$/;
const REQUIRED_TAGS = ['bagit.txt', 'bag-info.txt', 'README.txt', MANIFEST];

class Bag {
  readonly #problems = new Map<string, PackProblem>();
  readonly notes: string[] = [];
  readonly entries = new Map<string, PackEntry>();
  /** What the manifests say. */
  readonly listed = new Map<string, string>();
  /** What the files hash to. */
  readonly hashes = new Map<string, string>();
  readonly source: PackSource;

  constructor(source: PackSource) {
    this.source = source;
  }

  get problems(): PackProblem[] {
    return [...this.#problems.values()];
  }

  report(code: string, file: string, message: string): false {
    this.#problems.set(`${code} ${file}`, this.#problems.get(`${code} ${file}`) ?? { code, file, message });
    return false;
  }

  async read(file: string, onChunk: (chunk: Uint8Array) => void): Promise<boolean> {
    try {
      await this.entries.get(file)?.read(onChunk);
      return this.entries.has(file);
    } catch (error) {
      return this.report('unreadable-file', file, `It cannot be read: ${messageOf(error)}.`);
    }
  }

  async text(file: string): Promise<string | undefined> {
    if ((this.entries.get(file)?.size ?? 0) > MAX_TEXT_BYTES)
      return void this.report('too-large', file, 'It is larger than 128 MB.');
    const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
    let text = '';
    const isRead = await this.read(file, (chunk) => {
      text += decoder.decode(chunk, { stream: true });
    });
    return isRead ? text + decoder.decode() : undefined;
  }

  /** The number of the last delivery in the pack. */
  get delivery(): string {
    const numbers = [...this.listed.keys()].flatMap((file) => /^data\/deliveries\/(\d+)\//.exec(file)?.[1] ?? []);
    return numbers.reduce((last, number) => (Number(number) > Number(last) ? number : last), '000');
  }
}

/** The folder that holds the bag: the top level itself, or the one folder in it. */
function rootOf(names: string[]): string {
  const marks = names.filter((name) => /^([^/]+\/)?(bagit|(tag)?manifest-sha256)\.txt$/.test(name));
  const roots = marks.map((name) => name.slice(0, name.indexOf('/') + 1));
  return roots.includes('') ? '' : (roots[0] ?? '');
}

async function checkContainer(bag: Bag): Promise<boolean> {
  let entries: PackEntry[];
  try {
    entries = await bag.source.list();
  } catch (error) {
    return bag.report('unreadable-pack', '.', `It is not a ZIP, or is cut off or damaged: ${messageOf(error)}`);
  }
  if (entries.length > MAX_FILES) return bag.report('too-large', '.', 'It holds more than the limit of 100,000 files.');
  if (entries.reduce((sum, { size }) => sum + size, 0) > MAX_UNPACKED_BYTES) {
    return bag.report('too-large', '.', 'Unpacked, it is larger than the limit of 4 GB.');
  }
  const root = rootOf(entries.map(({ name }) => name));
  const folded = new Set<string>();
  for (const entry of entries) {
    const file = entry.name.startsWith(root) ? entry.name.slice(root.length) : `../${entry.name}`;
    if (/^\/|^[a-z]:|(^|\/)\.\.?(\/|$)/i.test(entry.name))
      bag.report('unsafe-path', entry.name, 'Its path leads out of the folder.');
    else if (entry.isLink) bag.report('link', file, 'It is a link, not a file.');
    else if (LITTER.test(entry.name))
      bag.notes.push(`${entry.name} is litter from an operating system, and was not checked.`);
    else if (folded.has(file.toLowerCase())) bag.report('duplicate-name', file, 'Two entries have this name.');
    else bag.entries.set(file, entry);
    folded.add(file.toLowerCase());
  }
  return true;
}

async function readManifest(bag: Bag, manifest: string): Promise<boolean> {
  if (!bag.entries.has(manifest))
    return bag.report(
      'missing-file',
      manifest,
      'Without it nothing can be checked. Is this the ZIP, or the folder that it unpacks to?',
    );
  const text = await bag.text(manifest);
  if (text === undefined) return false;
  // Being strict about the form leaves no byte of a manifest that could change unnoticed.
  const lines = text.split(/(?<=\n)/);
  for (const [index, line] of lines.entries()) {
    const [, hash, file] = /^([0-9a-f]{64}) {2}([^\r\n]+)\r?\n$/.exec(line) ?? [];
    const isInPlace =
      file !== undefined && file.startsWith('data/') === (manifest === MANIFEST) && !bag.listed.has(file);
    if (hash && isInPlace) bag.listed.set(file, hash);
    else bag.report('malformed-manifest', manifest, `Line ${index + 1} is not a hash and the name of a further file.`);
  }
  return true;
}

function checkFileList(bag: Bag): void {
  for (const file of new Set([...REQUIRED_TAGS, ...bag.listed.keys()])) {
    if (!bag.entries.has(file)) bag.report('missing-file', file, 'It belongs to the pack, and is not there.');
  }
  for (const file of bag.entries.keys()) {
    if (!bag.listed.has(file) && file !== TAG_MANIFEST) bag.report('added-file', file, 'No manifest lists it.');
  }
}

async function checkHashes(bag: Bag): Promise<void> {
  for (const file of [...bag.listed.keys(), TAG_MANIFEST]) {
    const hash = bag.source.sha256();
    if (!(await bag.read(file, (chunk) => hash.update(chunk)))) continue;
    const actual = Array.from(hash.digest(), (byte) => byte.toString(16).padStart(2, '0')).join('');
    bag.hashes.set(file, actual);
    if (file === TAG_MANIFEST || actual === bag.listed.get(file)) continue;
    bag.report(
      'hash-mismatch',
      file,
      `It does not match its hash in ${file.startsWith('data/') ? MANIFEST : TAG_MANIFEST}.`,
    );
  }
}

async function checked(source: PackSource): Promise<Bag> {
  const bag = new Bag(source);
  if (!(await checkContainer(bag))) return bag;
  const manifests = [await readManifest(bag, TAG_MANIFEST), await readManifest(bag, MANIFEST)];
  if (manifests.every(Boolean)) checkFileList(bag);
  await checkHashes(bag);
  return bag;
}

async function checkPrevious(bag: Bag, previous: Bag): Promise<void> {
  for (const { file, message } of previous.problems)
    bag.report('previous-damaged', file, `In the earlier pack: ${message}`);
  if (previous.problems.length) return;
  if (Number(previous.delivery) >= Number(bag.delivery)) {
    return void bag.report(
      'not-a-successor',
      '.',
      `This is delivery ${bag.delivery}, and the "earlier" pack is ${previous.delivery}.`,
    );
  }
  const kept = historyOf(previous.delivery).tagManifest;
  if (bag.hashes.get(kept) !== previous.hashes.get(TAG_MANIFEST)) {
    bag.report('not-a-successor', kept, `This pack does not hold the manifests of that delivery ${previous.delivery}.`);
  }
  const index = tryParseJson((await bag.text(`data/deliveries/${bag.delivery}/index.json`)) ?? '');
  const withdrawals = new Map(listAt(index, 'withdrawn').map((entry) => [textAt(entry, 'file'), entry]));
  for (const [file, hash] of previous.listed) {
    if (!file.startsWith('data/') || bag.hashes.get(file) === hash) continue;
    const withdrawal = withdrawals.get(file);
    if (bag.entries.has(file))
      bag.report('changed-since-previous', file, 'It differs from the file in the earlier pack.');
    else if (textAt(withdrawal, 'sha256') === hash)
      bag.notes.push(`${file} was withdrawn: ${textAt(withdrawal, 'reason')}`);
    else bag.report('dropped-since-previous', file, 'The earlier pack has it, and it was not openly withdrawn.');
  }
}

export async function verifyPack(source: PackSource, previous?: PackSource): Promise<Verification> {
  const bag = await checked(source);
  if (previous) await checkPrevious(bag, await checked(previous));
  const files = [...bag.listed].filter(([file, hash]) => bag.hashes.get(file) === hash).length;
  return { ok: bag.problems.length === 0, problems: bag.problems, files, notes: bag.notes };
}
