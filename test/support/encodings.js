const bytesOf = (text) => [...Buffer.from(text)];
const hex = (number, width) => number.toString(16).padStart(width, '0');
const inBase64 = (prefix, alphabet) => (text) => Buffer.from(`${prefix}${text} ok`).toString(alphabet);

/** Ways in which a server echoes a value. They can be stacked. */
export const ENCODINGS = {
  percent: encodeURIComponent,
  percentAll: (text) =>
    bytesOf(text)
      .map((byte) => `%${hex(byte, 2)}`)
      .join(''),
  form: (text) => new URLSearchParams({ q: text }).toString(),
  base64: (text) => Buffer.from(text).toString('base64'),
  base64Offset1: inBase64('a', 'base64'),
  base64UrlOffset2: inBase64('a ', 'base64url'),
  basic: (text) => `Basic ${Buffer.from(`user:${text}`).toString('base64')}`,
  base64Wrapped: (text) => inBase64('x '.repeat(25), 'base64')(text).replace(/.{76}/g, '$&\r\n'),
  base64InPath: (text) => `/v1/${Buffer.from(text).toString('base64url')}`,
  json: (text) => JSON.stringify({ note: text }),
  jsonString: (text) => JSON.stringify(text).replaceAll('/', '\\/'),
  jsonUnicode: (text) =>
    text
      .split('')
      .map((unit) => `\\u${hex(unit.charCodeAt(0), 4)}`)
      .join(''),
  hex: (text) => Buffer.from(text).toString('hex'),
  hexUpper: (text) => `0x${Buffer.from(text).toString('hex').toUpperCase()}`,
  html: (text) =>
    text.replace(
      /[&<>"']/g,
      (character) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' })[character],
    ),
  htmlNumeric: (text) => [...text].map((character) => `&#x${hex(character.codePointAt(0), 2)};`).join(''),
};

export const encoded = (text, stack) => stack.reduce((value, name) => ENCODINGS[name](value), text);

/**
 * What is left of a planted secret in the output, without any help from the product's decoder. Encoding another
 * secret of the same length shows which stretch of the planted text depends on the secret; none of it may remain.
 */
export function tracesOf(secret, stack, output) {
  const [planted, other] = [secret, secret.replace(/[A-Za-z0-9]/g, (character) => (character === 'q' ? 'Z' : 'q'))].map(
    (each) => encoded(each, stack),
  );
  const width = Math.max(12, Math.ceil(planted.length / 5));
  const windows = [];
  for (let start = 0; start + width <= planted.length; start += Math.ceil(width / 4))
    windows.push(planted.slice(start, start + width));
  const isTelling = (text) => !other.includes(text.slice(0, width / 2)) && !other.includes(text.slice(width / 2));
  const forms = (text) => [
    text,
    JSON.stringify(text).slice(1, -1),
    JSON.stringify(JSON.stringify(text).slice(1, -1)).slice(1, -1),
  ];
  const telling = [secret, ...windows.filter(isTelling)];
  return telling.filter((text) => forms(text).some((form) => output.includes(form)));
}
