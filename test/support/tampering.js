const CAPTURE = 'data/runs/001/captures/e-001-0005.json';

function flipped(content, offset = 100) {
  const copy = Buffer.from(content);
  copy[offset] ^= 1;
  return copy;
}

const changing = (name, change) => (entries) =>
  entries.map(([each, content]) => [each, each === `pack/${name}` ? change(content) : content]);
const without = (name) => (entries) => entries.filter(([each]) => each !== `pack/${name}`);
const adding =
  (...entry) =>
  (entries) => [...entries, entry];

/** [what is done to the demo's pack, how, the problems that it must give] */
export const TAMPERINGS = [
  ['nothing', (entries) => entries, []],
  ['litter is added', adding('__MACOSX/pack/._bagit.txt', 'x'), []],
  ['a byte of a capture changes', changing(CAPTURE, flipped), [['hash-mismatch', CAPTURE]]],
  [
    'a byte of the report changes',
    changing('data/deliveries/001/report.pdf', flipped),
    [['hash-mismatch', 'data/deliveries/001/report.pdf']],
  ],
  ['a byte of the reading note changes', changing('README.txt', flipped), [['hash-mismatch', 'README.txt']]],
  ['a capture is removed', without(CAPTURE), [['missing-file', CAPTURE]]],
  ['the tag manifest is removed', without('tagmanifest-sha256.txt'), [['missing-file', 'tagmanifest-sha256.txt']]],
  [
    'the tag manifest gains a line',
    changing('tagmanifest-sha256.txt', (content) => `${content}\n`),
    [['malformed-manifest', 'tagmanifest-sha256.txt']],
  ],
  [
    'a capture and its line are removed',
    (entries) =>
      changing('manifest-sha256.txt', (content) => String(content).replace(/.*e-001-0005.json\n/, ''))(
        without(CAPTURE)(entries),
      ),
    [['hash-mismatch', 'manifest-sha256.txt']],
  ],
  ['a file is added to the payload', adding('pack/data/extra.json', '{}'), [['added-file', 'data/extra.json']]],
  ['a file is added beside the payload', adding('pack/extra.txt', 'x'), [['added-file', 'extra.txt']]],
  ['a file is added beside the folder', adding('extra.txt', 'x'), [['added-file', '../extra.txt']]],
  ['a name is used twice', adding(`pack/${CAPTURE}`, '{}'), [['duplicate-name', CAPTURE]]],
  ['a path leaves the folder', adding('pack/../../x', 'x'), [['unsafe-path', 'pack/../../x']]],
  ['a link is added', adding('pack/data/link', 'target', 0o120777), [['link', 'data/link']]],
];

export const entriesOf = (files) => [...files].map(([name, content]) => [`pack/${name}`, content]);
