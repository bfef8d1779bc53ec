/** Applies the scope's `path` rules to one JSON document. */
import { JSONPathEnvironment, type JSONValue } from 'json-p3';
import { parse as parseTolerantly } from 'jsonc-parser';
import { jsonPathStep, toJsonPath } from '../../json/place.js';
import type { PathRule } from '../detect/detectors.js';
import { scanJson, type TokenKind } from './tokens.js';
import { type Container, MAX_PATH_DEPTH, readString, type Scalar } from './walk.js';

const jsonPaths = new JSONPathEnvironment({ maxRecursionDepth: MAX_PATH_DEPTH });

/** The token as valid JSON, with the separator that follows it. */
function repairToken(kind: TokenKind, token: string): string {
  switch (kind) {
    case 'object':
    case 'array':
      return token;
    case 'close':
      return `${token},`;
    case 'key':
    case 'string':
      return JSON.stringify(readString(token, 0, token.length).text) + (kind === 'key' ? ':' : ',');
    case 'number':
    case 'literal':
      if (token === 'true' || token === 'false') return `${token},`;
      // Infinity stays a number, which a filter can compare. What is no number becomes null.
      return `${JSON.stringify(Math.max(-Number.MAX_VALUE, Math.min(Number(token), Number.MAX_VALUE)))},`;
  }
}

/** A path rule has to see the same values as the walk, in the same places, so both go by the same tokens. */
function parseLeniently(document: string): JSONValue {
  try {
    return JSON.parse(document);
  } catch {
    const tokens: string[] = [];
    scanJson(document, 0, (kind, start, end) => tokens.push(repairToken(kind, document.slice(start, end))));
    // This parser bears with the trailing commas, and with a missing end.
    return parseTolerantly(tokens.join(''));
  }
}

/** Tells which rule selects a value, or a container around it. */
export class PathSelection {
  readonly #ruleByPath = new Map<string, string>();
  readonly #ruleByContainer = new WeakMap<Container, string>();

  constructor(document: string, rules: PathRule[]) {
    let value: JSONValue;
    for (const { path, rule } of rules) {
      try {
        value ??= parseLeniently(document);
        const locations = jsonPaths.query(path, value).locations();
        for (const keys of locations) this.#ruleByPath.set(toJsonPath(keys), rule);
      } catch {
        // If the document is nested too deep to tell what the rule covers, the rule covers everything.
        this.#ruleByPath.set('$', rule);
      }
    }
  }

  /** Has to be called for each container as it opens, so that it inherits the rule of its parent. */
  enter(container: Container): void {
    if (this.#ruleByPath.size === 0) return;
    const inherited = container.parent && this.#ruleByContainer.get(container.parent);
    const rule = inherited ?? this.#ruleByPath.get(container.path);
    if (rule) this.#ruleByContainer.set(container, rule);
  }

  findRule({ key }: Scalar, container: Container): string | undefined {
    if (this.#ruleByPath.size === 0) return undefined;
    return this.#ruleByContainer.get(container) ?? this.#ruleByPath.get(container.path + jsonPathStep(key));
  }
}
