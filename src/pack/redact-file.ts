import { EvpackError } from '../errors.js';
import { readOutsideFile } from '../redact/file.js';
import { MIN_SECRET_LENGTH } from '../redact/finding.js';
import { Redactor } from '../redact/redactor.js';
import { type Environment, tooShort } from '../scope/secrets.js';

export interface RedactOptions {
  /** Environment variables that hold secrets to search for. */
  secretEnv?: string[];
  /** An engagement whose secrets and rules apply too. */
  scope?: string;
  env?: Environment;
}

export interface RedactReport {
  /** The redacted copy, in the file's own encoding. */
  bytes: Uint8Array;
  text: string;
  redactions: { rule: string; count: number }[];
}

/** A redacted copy of a HAR, JSON or text file. Only the secrets' own spans change. */
export async function redact(
  file: string,
  { secretEnv = [], scope, env = process.env }: RedactOptions = {},
): Promise<RedactReport> {
  const redactor =
    scope === undefined ? new Redactor() : (await import('../scope/read.js')).openEngagement(scope, env).redactor;
  for (const [index, name] of secretEnv.entries()) {
    // Someone who passes the secret in place of its name must not see it printed.
    const shown =
      /^[A-Z_][A-Z0-9_]*$/.test(name) || name in env
        ? `variable ${name}`
        : `variable in --secret-env number ${index + 1}`;
    const value = env[name]?.trim();
    if (!value) throw new EvpackError('invalid-input', `The ${shown} is not set.`);
    if (value.length < MIN_SECRET_LENGTH)
      throw new EvpackError('invalid-input', 'A secret is too short.', [tooShort(shown)]);
    redactor.declare(value, 'declared-secret');
  }
  const source = readOutsideFile(file);
  if (!source.isText) throw new EvpackError('invalid-input', `${file} is not text, so it cannot be redacted.`);
  redactor.continueAfter(source.text);
  const [{ text, removals } = { text: '', removals: [] }] = redactor.fields([{ text: source.text }]);
  const counts = new Map<string, number>();
  for (const { rule } of removals) counts.set(rule, (counts.get(rule) ?? 0) + 1);
  return { bytes: source.encode(text), text, redactions: [...counts].sort().map(([rule, count]) => ({ rule, count })) };
}
