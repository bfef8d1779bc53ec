import { invalidInput } from '../common/errors.js';
import { readInputFile } from '../common/input-file.js';
import { countRedactions } from '../formats/placeholders.js';
import { Redactor } from '../redact/redactor.js';
import { MIN_SECRET_LENGTH } from '../redact/secret-span.js';
import { assertRuleSecretsPresent, declareSecret, type Environment, tooShort } from '../scope/secrets.js';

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

function readSecret(name: string, index: number, env: Environment): string {
  // Someone who passes the secret in place of its name must not see it printed.
  const isName = /^[A-Z_][A-Z0-9_]*$/.test(name) || name in env;
  const description = isName ? `variable ${name}` : `variable in --secret-env number ${index + 1}`;
  const value = env[name]?.trim();
  if (!value) throw invalidInput(`The ${description} is not set.`);
  if (value.length < MIN_SECRET_LENGTH) {
    throw invalidInput('A secret is too short.', [tooShort(description)]);
  }
  return value;
}

async function readScopeRedactor(dir: string, env: Environment): Promise<Redactor> {
  const { openDraft } = await import('../scope/read.js');
  const { recallFingerprints } = await import('../store/fingerprints.js');
  const engagement = openDraft(dir, env);
  assertRuleSecretsPresent(engagement, 'no copy is made');
  recallFingerprints(dir, engagement.redactor);
  return engagement.redactor;
}

async function buildRedactor({ secretEnv = [], scope, env = process.env }: RedactOptions): Promise<Redactor> {
  const redactor = scope === undefined ? new Redactor() : await readScopeRedactor(scope, env);
  for (const [index, name] of secretEnv.entries())
    declareSecret(redactor, readSecret(name, index, env), 'declared-secret');
  return redactor;
}

/** A redacted copy of a HAR, JSON or text file. Only the secrets' own spans change. */
export async function redact(file: string, options: RedactOptions = {}): Promise<RedactReport> {
  const redactor = await buildRedactor(options);
  const source = readInputFile(file);
  if (!source.isText) throw invalidInput(`${file} is not text, so it cannot be redacted.`);
  redactor.reservePlaceholders(source.text);
  const { text, removals } = redactor.redactField({ text: source.text, isVerbatim: true });
  const redactions = countRedactions(removals).sort((a, b) => (a.rule < b.rule ? -1 : 1));
  return { bytes: source.encode(text), text, redactions };
}
