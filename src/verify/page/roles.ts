/** Decides which of the given files is the pack to check, and what the others are held against. */
import type { Handover, HandoverNote } from '../core/handover.js';
import { isSamePackName } from '../core/pack-name.js';
import type { VerifyJob } from '../core/supervise.js';
import type { GivenFile } from './given-files.js';
import type { Content, PackContent } from './identify.js';

export type GivenPack = GivenFile & { blob: File; content: PackContent };
type Given<Kind> = GivenFile & { content: Extract<Content, { kind: Kind }> };

export interface Roles {
  pack?: GivenPack;
  previous?: GivenPack;
  /** Packs that are neither the one to check nor the delivery before it. */
  otherPacks: GivenPack[];
  pdf?: GivenFile;
  notes: Given<'note'>[];
  signers: Given<'signers'>[];
}

const isPack = (file: GivenFile): file is GivenPack => file.content.kind === 'pack';
const isNote = (file: GivenFile): file is Given<'note'> => file.content.kind === 'note';
const isSigners = (file: GivenFile): file is Given<'signers'> => file.content.kind === 'signers';
const getDelivery = ({ content }: GivenPack): number => Number(content.name?.delivery ?? 0);

const isReportPath = (path = ''): boolean => /^data\/deliveries\/\d+\/report\.pdf$/.test(path);

/** An engagement can be renamed between deliveries, but it keeps its first index. */
function areOfOneEngagement({ content: a }: GivenPack, { content: b }: GivenPack): boolean {
  if (!a.name || !b.name) return false;
  const [firstIndex = ''] = [...a.paths].find(([, path]) => path === 'data/deliveries/001/index.json') ?? [];
  return a.name.engagement === b.name.engagement || b.paths.has(firstIndex);
}

/** The engagement is that of the ZIP given last. Its latest delivery is checked, against the one before. */
function choosePacks(packs: GivenPack[]): Pick<Roles, 'pack' | 'previous'> {
  const newestFirst = packs.toSorted((a, b) => b.drop - a.drop || getDelivery(b) - getDelivery(a));
  const [newest] = newestFirst;
  if (!newest) return {};
  const related = newestFirst.filter((each) => each === newest || areOfOneEngagement(each, newest));
  const [pack = newest, ...rest] = related.toSorted((a, b) => getDelivery(b) - getDelivery(a));
  return { pack, previous: rest.find((each) => getDelivery(each) < getDelivery(pack)) };
}

/** Whether it is the PDF, the note or the attestation of that pack. */
export function belongsTo({ sha256, content }: GivenFile, pack: GivenPack): boolean {
  if (content.kind === 'note') return content.note.hashes.includes(pack.sha256);
  if (content.kind === 'attestation') return content.hashes.includes(pack.sha256);
  return pack.content.paths.has(sha256);
}

/** A second ZIP of the same delivery is no other pack: the first one's note and PDF have to be held against it. */
function listUnrelatedPacks(pack: GivenPack, others: GivenPack[]): GivenPack[] {
  const own = pack.content.name;
  return others.filter(({ content: { name: other } }) => own && !(other && isSamePackName(own, other)));
}

/** A PDF that is not the pack's goes first, so that it is not hidden behind one that is. */
function choosePdf(pdfs: GivenFile[], { content: { paths } }: GivenPack): GivenFile | undefined {
  const reports = pdfs.filter(({ sha256 }) => isReportPath(paths.get(sha256)));
  const byDelivery = reports.toSorted((a, b) => (`${paths.get(a.sha256)}` < `${paths.get(b.sha256)}` ? -1 : 1));
  return pdfs.findLast(({ sha256 }) => !paths.has(sha256)) ?? byDelivery.at(-1);
}

export function assignRoles(files: GivenFile[]): Roles {
  const packs = files.filter(isPack);
  const { pack, previous } = choosePacks(packs);
  const otherPacks = packs.filter((each) => each !== pack && each !== previous);
  if (!pack) return { otherPacks, notes: [], signers: [] };
  const unrelated = listUnrelatedPacks(pack, previous ? [previous, ...otherPacks] : otherPacks);
  const own = files.filter((file) => belongsTo(file, pack) || !unrelated.some((other) => belongsTo(file, other)));
  const signers = files.filter(isSigners);
  const readable = signers.filter(({ content }) => content.isReadable);
  const pdfs = own.filter(({ content }) => content.kind === 'pdf');
  return {
    pack,
    previous,
    otherPacks,
    pdf: choosePdf(pdfs, pack),
    notes: chooseNotes(own.filter(isNote), pack),
    signers: readable.length ? readable : signers,
  };
}

/** Of several notes with hashes, one that contradicts the ZIP goes first, and then one that matches it. */
function chooseNotes(notes: Given<'note'>[], pack: GivenPack): Given<'note'>[] {
  const own = pack.content.name;
  const withHashes = notes.filter(({ content }) => content.note.hashes.length > 0);
  const isForPack = ({ packs }: HandoverNote): boolean =>
    packs.length === 0 || packs.some((named) => own && isSamePackName(named, own));
  const chosen =
    withHashes.findLast((file) => !belongsTo(file, pack) && isForPack(file.content.note)) ??
    withHashes.findLast((file) => belongsTo(file, pack)) ??
    withHashes.at(-1);
  return notes.filter((file) => file === chosen || !withHashes.includes(file));
}

function mergeNotes(pack: GivenPack, { notes, previous }: Roles): Handover | undefined {
  if (notes.length === 0) return undefined;
  const parts = notes.map(({ content }) => content.note);
  const note = {
    hashes: parts.flatMap(({ hashes }) => hashes),
    fingerprints: parts.flatMap(({ fingerprints }) => fingerprints),
    packs: parts.flatMap(({ packs }) => packs),
  };
  return { note, zipHash: pack.sha256, previousZipHash: previous?.sha256 };
}

export function buildJob(pack: GivenPack, roles: Roles): Omit<VerifyJob<Blob>, 'stalled'> {
  const { previous, pdf, signers } = roles;
  return {
    pack: pack.blob,
    previous: previous?.blob,
    pdfHash: pdf?.sha256,
    signers: signers.length ? signers.map(({ content }) => content.text).join('\n') : undefined,
    handover: mergeNotes(pack, roles),
  };
}
