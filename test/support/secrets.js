// Credentials for tests are made at run time, so that none stands in the repository.
import { generateKeyPairSync, randomBytes, randomInt } from 'node:crypto';

const ALPHANUMERIC = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';

export const randomText = (length, alphabet = ALPHANUMERIC) =>
  Array.from({ length }, () => alphabet[randomInt(alphabet.length)]).join('');
export const randomHex = (length) => randomText(length, '0123456789abcdef');
export const randomUpper = (length) => randomText(length, ALPHANUMERIC.slice(26));

export function sampleJwt() {
  const parts = [{ alg: 'HS256', typ: 'JWT' }, { sub: randomText(12) }].map((part) =>
    Buffer.from(JSON.stringify(part)),
  );
  return [...parts, randomBytes(32)].map((part) => part.toString('base64url')).join('.');
}

export function sampleKeys() {
  const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  return {
    privatePem: privateKey.export({ type: 'pkcs8', format: 'pem' }).trim(),
    publicPem: publicKey.export({ type: 'spki', format: 'pem' }),
    jwk: privateKey.export({ format: 'jwk' }),
  };
}
