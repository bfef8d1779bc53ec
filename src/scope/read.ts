import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { requireText } from '../common/arguments.js';
import { invalidInput } from '../common/errors.js';
import type { Redacted, RequirementSet, Scope } from '../formats/index.js';
import { redactScopeText } from '../redact/apply/scope-text.js';
import type { Redactor } from '../redact/redactor.js';
import { readSets } from '../requirements/read-sets.js';
import { invalidFile, type Parsed, parseYamlFile } from '../yaml/document.js';
import { readYamlFile } from '../yaml/file.js';
import type { Mistake } from '../yaml/violations.js';
import { applyDefaults } from './defaults.js';
import { revisionRules } from './revision-choice.js';
import { accessRules } from './rules/access.js';
import { authorizationRules } from './rules/authorization.js';
import { caseRules } from './rules/cases.js';
import { clientSignInRules } from './rules/client-sign-in.js';
import { clientRules } from './rules/clients.js';
import { defaultsRules, traceToDefaults } from './rules/defaults.js';
import { redactionRules, secretRules } from './rules/redaction.js';
import { referenceRules } from './rules/references.js';
import { setCaseRules } from './rules/requirement-sets.js';
import { createRedactor, type Environment, Secrets } from './secrets.js';
import { fillInRevisions, lacksProtocol, parseStoredScope, SCOPE_FORMAT } from './stored.js';

export interface Engagement {
  /** Absolute. */
  dir: string;
  /** Its cases have the scope's `defaults` filled in. */
  scope: Scope;
  /** The scope as it was written. */
  text: string;
  /** Where templates are looked for before the built-in ones: its own folder, then the firm's. */
  folders: string[];
  /** The requirement sets that a case can name. */
  sets: RequirementSet[];
  secrets: Secrets;
  /** Knows the scope's rules and secrets. */
  redactor: Redactor;
}

const RULES = [referenceRules, defaultsRules, authorizationRules, accessRules, redactionRules];
/** What a case sends depends on its path's revision, so these wait until every path has one. */
const CASE_RULES = [caseRules, clientRules, clientSignInRules];

export function parseScope(
  file: string,
  text: string,
  extraRules: (scope: Scope) => Mistake[] = () => [],
): Parsed<Scope> {
  const { value, locate } = parseYamlFile(file, text, SCOPE_FORMAT, (written) => {
    const scope = applyDefaults(fillInRevisions(written));
    const all = [...RULES, ...(scope.paths.some(lacksProtocol) ? [] : CASE_RULES), extraRules]
      .flatMap((rules) => [...rules(scope)])
      .flatMap((mistake) => traceToDefaults(mistake, written));
    // A case on two paths makes the same mistake twice.
    return [...new Map(all.map((mistake) => [`${mistake.place} ${mistake.message}`, mistake])).values()];
  });
  return { value: applyDefaults(value), locate };
}

/** The folder with a firm's own look and templates, if there is one. */
export function findFirmFolders({ EVPACK_FIRM: folder }: Environment): string[] {
  if (!folder) return [];
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [resolve(folder)];
  throw invalidInput(`EVPACK_FIRM names ${folder}, which is not a folder.`);
}

function readEngagement(dir: string, environment: Environment, rules: (scope: Scope) => Mistake[]): Engagement {
  if (statSync(requireText("The engagement's folder", dir), { throwIfNoEntry: false })?.isFile()) {
    throw invalidInput(`${dir} is a file. Name the engagement's folder.`);
  }
  const written = readYamlFile(dir, 'scope');
  if (!written) throw invalidInput(`There is no scope.yaml in ${dir}. "evpack init" writes one.`);
  const { file, text } = written;
  const folders = [resolve(dir), ...findFirmFolders(environment)];
  const sets = readSets(folders);
  const { value: scope, locate } = parseScope(file, text, (parsed) => [
    ...setCaseRules(parsed, sets),
    ...rules(parsed),
  ]);
  const secrets = new Secrets(resolve(dir), environment);
  const redactor = createRedactor(scope, secrets);
  const leaks = [...secretRules(scope, redactor)];
  if (leaks.length) throw invalidFile(file, leaks.map(locate));
  return {
    dir: resolve(dir),
    scope,
    text,
    folders,
    sets,
    secrets,
    redactor,
  };
}

export function openEngagement(dir: string, environment: Environment = process.env): Engagement {
  return readEngagement(dir, environment, (scope) => revisionRules(scope, dir));
}

/** For the commands that run no case, and so can do with a path that has no revision yet. */
export function openDraft(dir: string, environment: Environment = process.env): Engagement {
  return readEngagement(dir, environment, () => []);
}

export interface RedactedScope {
  text: Redacted<string>;
  scope: Scope;
}

/**
 * The scope as it is kept and delivered, or with `text`, an earlier version of it under today's rules. Undefined if
 * redaction would leave it unreadable.
 */
export function redactScope(engagement: Engagement, text = engagement.text): RedactedScope | undefined {
  const redacted = redactScopeText(text, engagement.redactor);
  if (redacted === engagement.text) return { text: redacted, scope: engagement.scope };
  try {
    return { text: redacted, scope: parseStoredScope('scope.yaml', redacted) };
  } catch {
    return undefined;
  }
}

export function throwRuleTooBroad(): never {
  throw invalidInput('A redaction rule matches a header name or another fixed part of the scope. Narrow the rule.');
}
