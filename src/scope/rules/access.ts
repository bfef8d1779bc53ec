/** Paths and identities. No message here quotes a value. */

import { findSignInMethods } from '../../client/sign-in/methods.js';
import { joinList } from '../../common/text.js';
import type { Path, Scope, SecretSource, Setting } from '../../formats/index.js';
import { isCredentialName, isCredentialParameter } from '../../protocol/credential-names.js';
import { isHeaderValue } from '../../protocol/headers.js';
import { isStateless, listTransports } from '../../protocol/revisions.js';
import { parseHttpUrl } from '../../protocol/urls.js';
import type { Place } from '../../yaml/shape.js';
import { describePlace, type Mistake } from '../../yaml/violations.js';
import { RESERVED_HEADER } from '../permissions.js';
import { findIneffectiveKeys, invalid, type Mistakes, mistake } from './mistakes.js';

export function literalCredential(place: Place): Mistake {
  const message = `${describePlace(place)} holds a literal credential, and the scope is delivered to the customer.`;
  return mistake(
    'literal-credential',
    place,
    message,
    'Give it to an identity, as { env: VARIABLE } or { file: PATH }.',
  );
}

/** Long, with lower-case letters and several digits: a token pasted where a variable's name belongs. */
const PASTED_TOKEN = /^(?=.*[a-z])(?=(.*\d){3}).{20,}$/;
/** Switches, and values that are filled in later, are no credentials whatever their names. */
const HARMLESS_VALUE = /^(true|false|none|\d?)$|\$\{/i;

function* sourceRules(place: Place, { env, file }: SecretSource): Mistakes {
  if ((env === undefined) === (file === undefined)) {
    const message = `${describePlace(place)} needs exactly one of "env" and "file".`;
    yield invalid(place, message, 'Write { env: VARIABLE } or { file: PATH }.');
  }
  if (PASTED_TOKEN.test(env ?? '')) yield literalCredential([...place, 'env']);
}

function* oneSettingRules(place: Place, setting: Setting | null): Mistakes {
  const name = String(place.at(-1));
  const isHeader = place.at(-2) === 'headers';
  if (isHeader && RESERVED_HEADER.test(name)) {
    const message = `The header ${name} decides where a request goes or how it is read, so it cannot be set.`;
    yield { ...invalid(place, message, 'Remove it.'), inKey: true };
  }
  if (typeof setting !== 'string') {
    if (setting) yield* sourceRules(place, setting);
  } else if (isCredentialName(name) && !HARMLESS_VALUE.test(setting)) {
    // A case may send a made-up session ID on purpose.
    if (name.toLowerCase() !== 'mcp-session-id') yield literalCredential(place);
  } else if (isHeader && !isHeaderValue(setting)) {
    yield invalid(place, `The header ${name} has a character that HTTP does not allow.`, 'Use visible ASCII.');
  }
}

export function* settingRules(place: Place, settings: Record<string, Setting | null> = {}): Mistakes {
  for (const [name, setting] of Object.entries(settings)) yield* oneSettingRules([...place, name], setting);
}

export function* commandRules(place: Place, command: string[]): Mistakes {
  for (const [index, argument] of command.entries()) {
    // Reads `--name value`, `--name=value` and `NAME=value`.
    const [, name = '', value = command[index + 1] ?? '-'] =
      /^(?:--?|(?=\w+=))([\w-]+)(?:=(.+))?$/s.exec(argument) ?? [];
    const isCredential = isCredentialName(name) && value.length >= 8 && !value.startsWith('-');
    if (isCredential || /:\/\/[^/\s@:]*:[^/\s@]+@|\bBearer [^$\s]{8}/.test(argument))
      yield literalCredential([...place, index]);
  }
}

function* transportRules(place: Place, path: Path): Mistakes {
  const { transport, protocol } = path;
  if (!transport) return;
  const [needed, ...foreign] =
    transport === 'stdio' ? (['command', 'url', 'headers', 'ca'] as const) : (['url', 'command', 'env'] as const);
  if (path[needed] === undefined) {
    yield mistake('missing-key', [...place, needed], `A path over ${transport} needs "${needed}".`, 'Add it.');
  }
  yield* findIneffectiveKeys(place, path, foreign, `over ${transport}`);
  if (protocol && !listTransports(protocol).includes(transport)) {
    const remedy = `Use ${joinList(listTransports(protocol), 'or')}, or another revision.`;
    yield invalid([...place, 'transport'], `Revision ${protocol} has no ${transport} transport.`, remedy);
  }
  if (path.discover !== undefined && !isStateless(protocol)) {
    yield invalid([...place, 'discover'], `Revision ${protocol} has no server/discover.`, 'Remove it.');
  }
}

function* pathRules(place: Place, path: Path): Mistakes {
  yield* transportRules(place, path);
  const url = parseHttpUrl(path.url);
  if (path.url !== undefined && !url) {
    yield invalid(
      [...place, 'url'],
      'This is not an http or https URL.',
      'Write it in full, such as https://example.com/mcp.',
    );
  }
  if (url && (url.username || url.password || [...url.searchParams.keys()].some(isCredentialParameter))) {
    yield literalCredential([...place, 'url']);
  }
  yield* commandRules([...place, 'command'], path.command ?? []);
  yield* settingRules([...place, 'env'], path.env);
  yield* settingRules([...place, 'headers'], path.headers);
}

export function* accessRules(scope: Scope): Mistakes {
  for (const [index, path] of scope.paths.entries()) yield* pathRules(['paths', index], path);
  for (const [index, identity] of (scope.identities ?? []).entries()) {
    for (const { key, method, settings } of findSignInMethods(identity)) {
      const place = ['identities', index, key];
      for (const { keys, source } of method.listSecrets(settings)) yield* oneSettingRules([...place, ...keys], source);
      yield* method.findMistakes?.(settings, { place, identity, scope }) ?? [];
    }
  }
}
