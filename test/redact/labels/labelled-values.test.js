import { expect, test } from 'vitest';
import { PRINTED_SECRETS } from '../../support/printed-secrets.js';
import { GONE, json, makeSecret, maskPlaceholders, redactAloneAndInJson, redactText } from '../redacting.js';

test.each(PRINTED_SECRETS)('by position: $name', ({ name, around, holds }) => {
  const secrets = holds === 'password' ? [makeSecret(name), 'Harbour-Winter42!', 'k9#Xm$2p*Lq7'] : [makeSecret(name)];
  for (const secret of secrets) expect(redactAloneAndInJson(around(secret))).toBe(around(GONE));
});

test.each([
  ['a list in a variable', (a, b) => `API_KEYS=${a},${b}`],
  ['a list in Python', (a, b) => `{'api_keys': ['${a}', '${b}']}`],
  ['a list in YAML', (a, b) => `secrets:\n  - ${a}\n  - ${b}\nport: 80`],
  ['two columns', (a, b) => `user,password,role,api_key\napp,${a},admin,${b}`],
  ['two rows, with a cell of two lines', (a, b) => `note,password\n"first\nsecond",${a}\nthird,${b}`],
])('each value of %s is removed, and searched for elsewhere', (_name, around) => {
  const [a, b] = [makeSecret('a'), makeSecret('b')];
  const redacted = redactText(json([around(a, b), `saw ${a} and ${b}`]));
  expect(maskPlaceholders(redacted)).toBe(json([around('X', 'X'), 'saw X and X']));
});

test.each([
  (s) => `DB_PASSWORD_BILLING=${s}`,
  (s) => `db:\n  password: ${s}\n`,
  (s) => `user,password\napp,${s}\n`,
  (s) => `mysql -u root -p${s} app`,
  (s) => `CREATE USER app WITH PASSWORD '${s}'`,
  (s) => `['pg_dump', '--password', '${s}']`,
])('where nothing but a password stands, a plain word is removed too (%#)', (around) => {
  expect(redactText(around('sunshine'))).toBe(around(GONE));
});

test.each([
  'Run vault login and then go on.',
  'vault login failed: permission denied',
  'vault login -method oidc',
  'Type net use \\\\files\\share to connect.',
  'net use \\\\files\\share * /user:app',
  'echo "$PASSWORD" | docker login -u ci --password-stdin',
  'DriverManager.getConnection(url, "app", password)',
])('a command without a password is kept: %s', (text) => {
  expect(redactText(text)).toBe(text);
});
