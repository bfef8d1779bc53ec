/** Reads the scope of an earlier engagement, as it was written and with its secrets removed. */
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { catchEvpackError, getErrorMessage, invalidInput } from '../../../common/errors.js';
import type { Scope } from '../../../formats/index.js';
import { redactScopeText } from '../../../redact/apply/scope-text.js';
import { recallFingerprints } from '../../../store/fingerprints.js';
import { readRuns } from '../../../store/runs.js';
import type { PackEntry } from '../../../verify/core/source.js';
import { openPack } from '../../../verify/sources.js';
import { parseYamlFile } from '../../../yaml/document.js';
import { MAX_YAML_BYTES, readYamlFile, type YamlFile } from '../../../yaml/file.js';
import { createRedactor, type Environment, listMissingSecrets, Secrets } from '../../secrets.js';
import { fillInRevisions, SCOPE_FORMAT } from '../../stored.js';

const DELIVERED_SCOPE = /(?:^|\/)data\/deliveries\/(\d+)\/scope\.yaml$/;

/** Its `defaults` are not filled in, and the rules are not applied, since they may have grown stricter. */
const parseAsWritten = (file: string, text: string): Scope =>
  fillInRevisions(parseYamlFile(file, text, SCOPE_FORMAT).value);

/** A case may hold a value that only the engagement's own rules and records know for a secret. */
function readFromEngagement(dir: string, { file, text }: YamlFile, env: Environment): Scope {
  const scope = parseAsWritten(file, text);
  const secrets = new Secrets(resolve(dir), env);
  const redactor = createRedactor(scope, secrets);
  let hasFingerprints = false;
  // The runs of an engagement that has been purged or damaged cannot be read, and its scope is still of use.
  catchEvpackError(() => {
    recallFingerprints(dir, redactor);
    hasFingerprints = readRuns(dir, 'sealed').length > 0;
  });
  const [missing] = listMissingSecrets({ scope, secrets }, true);
  if (missing && !hasFingerprints)
    throw invalidInput(
      `${missing} ${file} redacts its value, so the cases cannot be cleared of it. Supply it, or name a delivered pack.`,
    );
  return parseAsWritten(file, redactScopeText(text, redactor));
}

async function readDeliveredText(pack: string): Promise<{ name: string; text: string } | undefined> {
  const getDelivery = ({ name }: PackEntry): number => Number(DELIVERED_SCOPE.exec(name)?.[1] ?? 0);
  const entries = await openPack(pack).list();
  const entry = entries.filter(getDelivery).sort((a, b) => getDelivery(b) - getDelivery(a))[0];
  if (!entry) return undefined;
  if (entry.fault) throw entry.fault;
  if (entry.isLink || entry.size > MAX_YAML_BYTES) throw new Error(`${entry.name} is a link, or is larger than 5 MB.`);
  const chunks: Uint8Array[] = [];
  await entry.read((chunk) => chunks.push(chunk));
  return { name: entry.name, text: Buffer.concat(chunks).toString() };
}

/** `from` is an engagement's folder, or a pack as a ZIP or unpacked. Of a pack, the last delivery counts. */
export async function readEarlierScope(from: string, env: Environment): Promise<Scope> {
  const stats = statSync(from, { throwIfNoEntry: false });
  const advice = "--from takes an engagement's folder, or a pack as a ZIP or unpacked.";
  if (!stats?.isFile() && !stats?.isDirectory()) throw invalidInput(`There is no ZIP or folder ${from}. ${advice}`);
  const written = readYamlFile(from, 'scope');
  if (written) return readFromEngagement(from, written, env);
  const delivered = await readDeliveredText(from).catch((error: unknown) => {
    throw invalidInput(`${from} cannot be read as a pack. ${getErrorMessage(error)} ${advice}`);
  });
  if (!delivered) throw invalidInput(`${from} holds no scope. ${advice}`);
  return parseAsWritten(`${from}/${delivered.name}`, delivered.text);
}
