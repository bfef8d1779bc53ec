import { expect, test } from 'vitest';
import { Redactor } from '../../../dist/redact/redactor.js';
import { sampleKeys } from '../../support/secrets.js';
import { GONE, json, makeSecret, maskPlaceholders, redactAloneAndInJson, redactText } from '../redacting.js';

test('a base64 body still decodes, and a private JWK keeps its public members', () => {
  const body = (secret) => json({ content: { text: btoa(json({ password: secret, n: 1 })), encoding: 'base64' } });
  expect(redactAloneAndInJson(body(makeSecret('secret')))).toBe(body(GONE));
  const { jwk } = sampleKeys();
  expect(redactAloneAndInJson(json(jwk))).toBe(json({ ...jwk, d: GONE }));
});

test('only the span changes: spelling, order and duplicate keys survive, and a second pass changes nothing', () => {
  const around = (a, b) =>
    `{ "z":1.50, "big":9007199254740993, "password" : "${a}","password":${b}, "e":"\\u00e9 ${a}" }`;
  const once = redactText(around(makeSecret('secret'), 123456));
  expect(once).toBe(around(GONE, '"[REDACTED-2]"'));
  expect(redactText(once)).toBe(once);
});

test('an object that repeats is read for the place where each copy stands', () => {
  const pair = { name: 'visit', value: 'plain' };
  const copies = { other: [pair], cookies: [pair], again: [pair], padding: ' '.repeat(5000), token: [pair] };
  expect(JSON.parse(redactText(json(copies)))).toEqual({ ...copies, cookies: [{ ...pair, value: GONE }] });
});

test('a value is found through colours that a careless server did not escape', () => {
  const secret = makeSecret('coloured');
  const text = `["${secret.slice(0, 19)}\x1b[0m${secret.slice(19)}"]${' '.repeat(5000)}`;
  expect(redactText(text, { secret }).trim()).toBe(json([GONE]));
});

test('deep nesting hides nothing, from a name or from a path rule', () => {
  const nest = (text) => `{"private":${'['.repeat(30_000)}${text}${']'.repeat(30_000)}}`;
  expect(redactText(nest('{"password":"hunter2"}'))).toBe(nest(`{"password":"${GONE}"}`));
  expect(redactText(nest('"Ada"'), { rules: [{ path: '$.private' }] })).toBe(nest(`"${GONE}"`));
});

test('a second pass leaves the placeholder in a cursor alone, though a rule fits it', () => {
  const rules = [{ pattern: '[A-Z]+-\\d+' }];
  const once = redactText(json({ nextCursor: 'JIRA-1234' }), { rules });
  expect(once).toBe(json({ nextCursor: GONE }));
  expect(redactText(once, { rules })).toBe(once);
});

test('a base64 body that begins with a declared secret loses its other secrets too', () => {
  const login = 'ann:hunter2-abc';
  const password = makeSecret('password');
  const { blob } = JSON.parse(
    redactText(json({ blob: btoa(`${login}\npassword=${password}\n`) }), { secret: btoa(login) }),
  );
  expect(blob).not.toContain(btoa(login));
  for (const rest of blob.split(/\[REDACTED-\d+\]/))
    expect(Buffer.from(rest, 'base64').toString()).not.toContain(password);
});

test.each([
  ['a trailing comma', '{"birth":"VALUE","tags":["a, ]",],}'],
  ['a raw control character', '{"birth":"VALUE","note":"a\tb\nc"}'],
  ['a malformed number', '{"rank":01,"birth":"VALUE"}'],
  ["Python's NaN and Infinity", '{"rank":NaN,"range":[-Infinity,Infinity],"birth":"VALUE"}'],
  ['a stray backslash', '{"birth":"VALUE","folder":"C:\\data"}'],
])('a path rule applies to JSON with %s', (_, document) => {
  expect(redactText(document, { rules: [{ path: '$..birth' }] })).toBe(document.replace('VALUE', GONE));
});

test.each([
  ['an index', '$[3].birth', '[NaN,01,{"birth":"kept"},{"birth":"VALUE"},]'],
  [
    'a filter',
    '$[?@.age > 17 && @.staff == true].birth',
    '[{"age":NaN,"birth":"kept"},{"age":18,"staff":true,"birth":"VALUE"}]',
  ],
  [
    'a filter on Infinity',
    '$[?@.age > 17].birth',
    '[{"age":-Infinity,"birth":"kept"},{"age":Infinity,"birth":"VALUE"}]',
  ],
  ['a filter on a huge number', '$[?@.age > 17].birth', '[{"age":1e999,"birth":"VALUE"},]'],
])('a path rule with %s selects the right value of malformed JSON', (_, path, document) => {
  expect(redactText(document, { rules: [{ path }] })).toBe(document.replace('VALUE', GONE));
});

const PEOPLE = { rows: [{ birth: 'QQ"QQ' }, { birth: { year: 7777, town: 'ZZZ' } }], kept: 'plain' };
const IN_TEXT_BLOCK = json({ result: { content: [{ text: json(PEOPLE) }] } });

test.each([
  ['a document', json(PEOPLE)],
  ['an indented document', JSON.stringify(PEOPLE, null, 2)],
  ['a text block', IN_TEXT_BLOCK],
  ['the last event of a stream', `data: {"id":1}\n\nid: 2\ndata: ${IN_TEXT_BLOCK}`],
  ['the last line of output', `starting\n{"id":1}\n${IN_TEXT_BLOCK}`],
])('a path rule applies wherever %s is cut off', (_, text) => {
  const redactCut = (cut) => new Redactor([{ path: '$.rows[*].birth' }]).redactField({ text: cut, isCut: true }).text;
  for (let length = 1; length < text.length; length++) {
    const redacted = redactCut(text.slice(0, length));
    expect(maskPlaceholders(redacted), text.slice(0, length)).not.toMatch(/[QZ7]/);
    expect(redacted.includes('plain')).toBe(text.slice(0, length).includes('plain'));
    expect(redactCut(redacted)).toBe(redacted);
  }
});

test.each([
  ['shortened', '{"rows":[{"birth":"VALUE"}, ... (truncated)'],
  ['shortened within the value', '{"rows":[{"birth":"VALUE'],
  ['set in a sentence', 'Found one: {"rows":[{"birth":"VALUE"}]}. Ask for more.'],
  ['set in a code block', '```json\n{\n  "rows": [{ "birth": "VALUE" }]\n}\n```'],
])('a path rule applies to JSON that a tool has %s', (_, text) => {
  const reply = json({ content: [{ text }] });
  expect(redactText(reply, { rules: [{ path: '$.rows[*].birth' }] })).toBe(reply.replace('VALUE', GONE));
});

test.each([
  ['a reply that is cut off', (blob) => ({ text: `{"blob":"${blob}","more":"ab`, isCut: true })],
  [
    'a whole event of a stream that is cut off',
    (blob) => ({ text: `data: {"blob":"${blob}"}\n\ndata: {"a`, isCut: true }),
  ],
  ['JSON in a sentence', (blob) => ({ text: json({ text: `See {"blob":"${blob}"}` }) })],
])('a path rule that reaches into a base64 body in %s leaves no other secret there', (_, toField) => {
  const secret = makeSecret('declared');
  for (const [other, value] of [
    [{ note: secret }, secret],
    [{ password: 'hunter2' }, 'hunter2'],
  ]) {
    const redactor = new Redactor([{ path: '$..birth' }, { literal: secret }]);
    const { text } = redactor.redactField(toField(btoa(json({ ...other, birth: 'QQQQ' }))));
    const [, blob] = /blob\\?":\\?"([^"\\]*)/.exec(text);
    const content = blob.startsWith('[REDACTED-') ? blob : atob(blob);
    expect(content).toContain('[REDACTED-');
    for (const hidden of [value, 'QQQQ']) expect(content).not.toContain(hidden);
  }
});

const asEvent = (value, end) => `${JSON.stringify(value, null, 2).replace(/^/gm, 'data: ')}\n\n`.replaceAll('\n', end);
const ROWS = { rows: [{ birth: 'VALUE' }] };

test.each([
  ['a line of a log', `12:00 DEBUG reply ${json(ROWS)} in 3 ms\n`],
  ['the line after one that the log shortened', `DEBUG {"note":"a lon...\nDEBUG ${json(ROWS)}\n`],
  ['the line after one that was shortened in a key', `DEBUG {"no...\nDEBUG ${json(ROWS)}\n`],
  ['the second of two indented documents', `{\n  "id": 1\n}\n${JSON.stringify(ROWS, null, 2)}\n`],
  ['a value that the log shortened, and to no later line', 'DEBUG {"rows":[{"birth":"VALUE\nINFO "a" started\n'],
  ['such a value before lines without a quote', 'DEBUG {"rows":[{"birth":"VALUE\r\nERROR crashed\r\n'],
  ["JSON that Go's logger has quoted", `level=DEBUG msg=reply body=${json(json(ROWS))}\n`],
  ['coloured JSON', json(ROWS).replace(/"\w+"/g, '\x1b[34;1m$&\x1b[0m')],
  ["indented JSON in Python's repr", `TextContent(text='${JSON.stringify(ROWS, null, 2).replaceAll('\n', '\\n')}')`],
  ['JSON with a row to a line', 'Found: {"rows":[\n{"id":1},\n{"birth":"VALUE"}\n]}\n'],
  ['the event after one that is unfinished', 'data: {"a":\n\ndata: {"rows":[{"birth":"VALUE'],
  ['a document that breaks later', '{"rows":[{"birth":"VALUE"}],"next":undefined}'],
  ['an event of several lines', `id: 1\n${asEvent({ id: 1 }, '\n')}id: 2\n${asEvent(ROWS, '\n')}`],
  ['such an event with CRLF', asEvent(ROWS, '\r\n')],
  ['a text block in such an event', asEvent({ content: [{ text: json(ROWS) }] }, '\n')],
])('in traffic or a file, a path rule applies to %s', (_, text) => {
  const redactWhole = (whole) =>
    new Redactor([{ path: '$.rows[*].birth' }]).redactField({ text: whole, isVerbatim: true }).text;
  const redacted = text.replace('VALUE', GONE);
  expect([redactWhole(text), redactWhole(redacted)]).toEqual([redacted, redacted]);
});

test.each([
  ['after a NaN', (pair) => `{"rank":NaN,"header":${json(pair)}}`],
  ['in an event of several lines', (pair) => asEvent({ header: pair }, '\n')],
  ['after a line that a log shortened', (pair) => `DEBUG {"note":"a lon...\nDEBUG ${json(pair)}\n`],
])('a name and its value are paired %s', (_, print) => {
  const text = (value) => print({ value, kind: 'header', name: 'X-Api-Key' });
  expect(redactText(text(makeSecret(1)))).toBe(text(GONE));
});

test.each([
  'It gave {"birth":"[REDAC… (20 more characters), and no count.',
  'It gave "{\\"birth\\":\\"[REDAC… (20 more characters), and no count.',
])('a path rule leaves alone a sentence that quotes a part of a redacted reply: %s', (sentence) => {
  expect(redactText(sentence, { rules: [{ path: '$..birth' }] })).toBe(sentence);
});
