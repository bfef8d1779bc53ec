// What someone who knows the formats can do to a pack: change its records, and make every hash fit again.
import { createHash } from 'node:crypto';

const sha256 = (content) => createHash('sha256').update(content).digest('hex');
const hashOf = (content) => ({ size: Buffer.byteLength(content), sha256: sha256(content) });

export function editJson(files, file, change) {
  const value = JSON.parse(files.get(file));
  change(value);
  files.set(file, Buffer.from(`${JSON.stringify(value, null, 2)}\n`));
}

export const editText = (files, file, change) => files.set(file, Buffer.from(change(String(files.get(file)))));

const named = (files, pattern) => [...files.keys()].filter((file) => pattern.test(file)).sort();
export const lastIndex = (files) => named(files, /^data\/deliveries\/\d+\/index\.json$/).at(-1);

export function rewriteManifests(files) {
  const manifest = (names) => Buffer.from(names.map((file) => `${sha256(files.get(file))}  ${file}\n`).join(''));
  const payload = named(files, /^data\//);
  const bytes = payload.reduce((sum, file) => sum + files.get(file).length, 0);
  editText(files, 'bag-info.txt', (text) => text.replace(/(Payload-Oxum: ).*/, `$1${bytes}.${payload.length}`));
  files.set('manifest-sha256.txt', manifest(payload));
  files.set('tagmanifest-sha256.txt', manifest(named(files, /^(?!data\/|tagmanifest-)/)));
}

/** The seals, the links between runs, and the last index. */
export function rewriteRecords(files, { relink = true } = {}) {
  const refreshed = (entries, folder = '') =>
    entries.flatMap((entry) =>
      files.has(folder + entry.file) ? { ...entry, ...hashOf(files.get(folder + entry.file)) } : [],
    );
  const runs = [];
  for (const file of named(files, /^data\/runs\/\d+\/seal\.json$/)) {
    const folder = file.replace('seal.json', '');
    const previousSeal = runs.at(-1)?.seal ?? null;
    if (relink && JSON.parse(files.get(`${folder}run.json`)).previousSeal !== previousSeal)
      editJson(files, `${folder}run.json`, (run) => Object.assign(run, { previousSeal }));
    editJson(files, file, (seal) => Object.assign(seal, { files: refreshed(seal.files, folder) }));
    runs.push({ run: folder.split('/')[2], seal: JSON.parse(files.get(file)).copyOf ?? sha256(files.get(file)) });
  }
  editJson(files, lastIndex(files), (index) =>
    Object.assign(index, { runs, evidence: refreshed(index.evidence), records: refreshed(index.records) }),
  );
}

export function forged(original, change, options) {
  const files = new Map(original);
  change(files);
  rewriteRecords(files, options);
  rewriteManifests(files);
  return files;
}

/** Changes a case's result in a run, and brings the last index into line. If `change` gives null, it is dropped. */
export function editResult(files, id, change, run = '001') {
  let edited;
  editJson(files, `data/runs/${run}/run.json`, (record) => {
    const result = record.results.find((each) => each.case === id);
    edited = change(result, record) === null ? undefined : result;
    if (!edited) record.results = record.results.filter((each) => each !== result);
  });
  editJson(files, lastIndex(files), (index) => {
    const { status, reasonCode, obtained, evidence } = edited ?? {};
    const inLine = (entry) => (edited ? { ...entry, status, reasonCode, obtained, evidence } : []);
    index.results = index.results.flatMap((entry) => (entry.case === id && entry.run === run ? inLine(entry) : entry));
  });
}

export const PASSED = { status: 'PASS', reasonCode: 'expectations-met' };

/** Gives a result and its attempts another verdict. */
export function restate(result, verdict = PASSED, inAttempts = {}) {
  Object.assign(result, verdict);
  for (const attempt of result.attempts) {
    Object.assign(attempt, verdict, inAttempts);
    for (const comparison of attempt.comparisons) comparison.met = true;
  }
}
