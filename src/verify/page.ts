/** The script of verify.html. */
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { BlobReader, configure, ZipReader } from '@zip.js/zip.js/lib/zip-core-custom.js';
import { counted, visible } from '../words.js';
import { isLinkMode, type PackEntry, type PackSource } from './core/source.js';
import { verifyPack } from './core/verify.js';

configure({ useWebWorkers: false });

function sourceOf(file: Blob): PackSource {
  const list = async (): Promise<PackEntry[]> => {
    // Nothing is extracted, and the verifier names a bad path itself.
    const entries = await new ZipReader(new BlobReader(file)).getEntries({ filenameValidation: 'tolerant' });
    return entries.flatMap((entry) => {
      const name = new TextDecoder().decode(entry.rawFilename).replaceAll('\\', '/');
      if (name.endsWith('/')) return [];
      const read: PackEntry['read'] = async (write) =>
        void (!entry.directory && (await entry.getData(new WritableStream({ write }))));
      return { name, size: entry.uncompressedSize, isLink: isLinkMode(entry.externalFileAttributes), read };
    });
  };
  return { list, sha256: () => sha256.create() };
}

const element = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;

function show(state: 'busy' | 'good' | 'bad', answer: string, lines: string[]): void {
  element('result').dataset.state = state;
  element('answer').textContent = answer;
  const items = lines.map((line) => Object.assign(document.createElement('li'), { textContent: visible(line) }));
  element('details').replaceChildren(...items);
}

async function check(file: File | undefined): Promise<void> {
  if (!file) return;
  show('busy', `Checking ${visible(file.name)}…`, []);
  const { ok, files, problems, notes } = await verifyPack(sourceOf(file));
  const hash = sha256.create();
  await file.stream().pipeTo(new WritableStream({ write: (chunk) => void hash.update(chunk) }));
  const answer = ok
    ? `All ${files} files match their hashes. None is missing or added.`
    : `This pack does not verify: ${counted(problems.length, 'problem')}.`;
  const faults = problems.slice(0, 200).map(({ file: name, message }) => `${name}: ${message}`);
  show(ok ? 'good' : 'bad', answer, [...faults, ...notes, `SHA-256 of ${file.name}: ${bytesToHex(hash.digest())}`]);
}

const input = element('file') as HTMLInputElement;
input.addEventListener('change', () => check(input.files?.[0]));
document.addEventListener('dragover', (event) => event.preventDefault());
document.addEventListener('drop', (event) => {
  event.preventDefault();
  void check(event.dataTransfer?.files[0]);
});
