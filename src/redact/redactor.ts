import { escapeRegExp } from '../common/text.js';
import type { Fingerprints, RedactionRule } from '../formats/index.js';
import { PLACEHOLDER, placeholderFor } from '../formats/placeholders.js';
import { decodeHeaderValue } from '../protocol/headers.js';
import { AllowedValues } from './allowed.js';
import { dropAllowed, type SearchRules } from './detect/detectors.js';
import { listValuesToLearn } from './detect/learning.js';
import { findInNamedValue, type Position } from './detect/named-values.js';
import { patternDetector, ruleName } from './detect/patterns.js';
import { isBeyondGuessing } from './detect/value-kinds.js';
import { RecalledValues, toFingerprints } from './known/fingerprints.js';
import { KnownValues } from './known/known-values.js';
import { findSecrets, type TextTraits } from './search.js';
import { MIN_SECRET_LENGTH, mergeSpans, type SecretSpan } from './secret-span.js';
import { TextBuilder } from './text-builder.js';

export interface Field extends TextTraits {
  text: string;
  /** The header or key that the text is the value of. */
  name?: string;
  /** What kind of name that is. The default is a header. */
  position?: Position;
  /** It repeats a reply in another form, where the scope's path rules cannot find what they cover. */
  isCopy?: boolean;
}

export interface Removal {
  rule: string;
  placeholder: string;
  /** A JSONPath within the field. */
  place?: string;
}

export interface RedactedField {
  text: string;
  removals: Removal[];
}

/** A header that repeats an argument of a tool call, perhaps in base64. */
const PARAMETER_HEADER = /^mcp-param-/i;

/** Replaces each base64 body with the spans inside it. */
function flattenBodies(spans: SecretSpan[]): SecretSpan[] {
  return spans.flatMap((span) => (span.body ? flattenBodies(span.body.spans) : span));
}

/** Replaces secrets with numbered placeholders. It lives for one run, and learns secrets as it meets them. */
export class Redactor {
  readonly #rules: SearchRules;
  readonly #scopeRuleNames: Set<string>;
  readonly #ownNames: string;
  /** Every value that has been found so far, however short. */
  readonly #found = new Map<string, { rule: string; number: number | undefined }>();
  #lastNumber = 0;

  /** `ownNames` are what the scope calls the engagement and its parts. */
  constructor(rules: RedactionRule[] = [], ownNames: string[] = []) {
    this.#ownNames = ownNames.join('\n');
    this.#scopeRuleNames = new Set(rules.map(ruleName));
    this.#rules = {
      known: new KnownValues(),
      recalled: new RecalledValues(),
      patterns: [],
      paths: [],
      allowed: new AllowedValues(rules.flatMap(({ allow }) => allow ?? [])),
      positions: true,
    };
    for (const [index, rule] of rules.entries()) {
      const name = ruleName(rule, index);
      const detector = patternDetector(rule, index);
      if (detector) this.#rules.patterns.push(detector);
      if (rule.path !== undefined) this.#rules.paths.push({ path: rule.path, rule: name });
      if (rule.literal) this.declare(rule.literal, name);
    }
  }

  /** How many values are searched for. When it grows, text that was redacted earlier may need redacting again. */
  get knowledge(): number {
    return this.#rules.known.size + this.#rules.recalled.size;
  }

  declare(value: string, rule: string): void {
    this.#rules.known.add(value, rule, 'known');
  }

  /**
   * Covers only values that are too long and random to be guessed from a hash. What a rule of the scope found is left
   * out, since the rule may be taken back.
   */
  toFingerprints(salt: string): Fingerprints {
    const { forms } = this.#rules.known;
    return toFingerprints(
      forms.filter(({ text, rule }) => isBeyondGuessing(text) && !this.#scopeRuleNames.has(rule)),
      salt,
    );
  }

  addFingerprints(fingerprints: Fingerprints): void {
    this.#rules.recalled.add(fingerprints);
  }

  /** Keeps new placeholders apart from those that the text already has. */
  reservePlaceholders(text: string): void {
    for (const [, digits = ''] of text.matchAll(PLACEHOLDER)) {
      // The text may come from a server, and counting on from a huge number would give the same one again.
      if (digits.length < 10) this.#lastNumber = Math.max(this.#lastNumber, Number(digits));
    }
  }

  /** Finds secrets without learning or replacing them. */
  inspect(
    text: string,
    overrides: Partial<Pick<SearchRules, 'positions' | 'paths'>>,
    traits: TextTraits = {},
  ): SecretSpan[] {
    return flattenBodies(findSecrets(text, { ...this.#rules, ...overrides }, traits));
  }

  /** The fields are searched together, so that a value found in one is removed from all. */
  redactFields(fields: Field[]): RedactedField[] {
    const spansByField = this.#searchAndLearn(fields) ?? fields.map((field) => this.#search(field));
    return fields.map((field, index) => {
      const spans = mergeSpans(
        this.#findRepeatedArgument(field).concat(this.#findShortCopies(field), spansByField[index] ?? []),
      );
      return this.#replace(field.text, spans);
    });
  }

  redactField(field: Field): RedactedField {
    return this.redactFields([field])[0] as RedactedField;
  }

  redactText(text: string): string {
    return this.redactField({ text }).text;
  }

  /** Gives no spans if a value was new, since that has to be searched for too. */
  #searchAndLearn(fields: Field[]): SecretSpan[][] | undefined {
    const knownBefore = this.knowledge;
    const spansByField = fields.map((field) => this.#search(field));
    for (const span of spansByField.flatMap(flattenBodies)) this.#learn(span);
    return this.knowledge === knownBefore ? spansByField : undefined;
  }

  #search(field: Field): SecretSpan[] {
    return mergeSpans(this.#findByName(field).concat(findSecrets(field.text, this.#rules, field)));
  }

  #findByName({ name, text, position = 'header' }: Field): SecretSpan[] {
    if (name === undefined) return [];
    const spans = dropAllowed(findInNamedValue(name, text, position), this.#rules);
    if (!PARAMETER_HEADER.test(name)) return spans;
    return spans.map((span) => ({ ...span, value: decodeHeaderValue(span.value) }));
  }

  /** A header that repeats a secret argument is removed with it, even if the value is too short to search for. */
  #findRepeatedArgument({ name = '', text }: Field): SecretSpan[] {
    if (!PARAMETER_HEADER.test(name)) return [];
    const value = decodeHeaderValue(text);
    const rule = this.#found.get(value)?.rule;
    return rule ? [{ start: 0, end: text.length, rule, value, basis: 'known' }] : [];
  }

  /** What a rule of the scope has found is removed from a copy, even if it is too short to search for elsewhere. */
  #findShortCopies({ text, isCopy }: Field): SecretSpan[] {
    if (!isCopy) return [];
    return [...this.#found].flatMap(([value, { rule }]) => {
      if (value === '' || value.length >= MIN_SECRET_LENGTH || !this.#scopeRuleNames.has(rule)) return [];
      const literal = escapeRegExp(value);
      const word = new RegExp(`(?<![\\p{L}\\p{N}]|\\[REDACTED-)${literal}(?![\\p{L}\\p{N}])`, 'gu');
      return [...text.matchAll(word)].map(
        ({ index: start }): SecretSpan => ({ start, end: start + value.length, rule, value, basis: 'known' }),
      );
    });
  }

  #learn(span: SecretSpan): void {
    const found = this.#found.get(span.value);
    if (found?.rule === span.rule && !span.isSure) return;
    // A part of a string keeps the whole reply in memory, and a copy does not.
    const value = found ? span.value : structuredClone(span.value);
    this.#found.set(value, { rule: span.rule, number: found?.number });
    for (const each of listValuesToLearn({ ...span, value }, this.#ownNames)) {
      this.#rules.known.add(each, span.rule, span.basis === 'rule' ? 'known' : 'learned');
    }
  }

  /** A count, not a hash: the placeholder gives nothing to guess from. */
  #assignPlaceholder({ value, rule }: SecretSpan): string {
    const found = this.#found.get(value) ?? { rule, number: undefined };
    found.number ??= ++this.#lastNumber;
    this.#found.set(value, found);
    return placeholderFor(found.number);
  }

  #replace(text: string, spans: SecretSpan[]): RedactedField {
    const removals: Removal[] = [];
    const redacted = new TextBuilder();
    let offset = 0;
    for (const span of spans) {
      const { start, end, rule, quote = '', body, place } = span;
      redacted.append(text.slice(offset, start));
      offset = end;
      if (body) {
        const inner = this.#replace(body.text, body.spans);
        redacted.append(Buffer.from(inner.text).toString('base64'));
        for (const removal of inner.removals) removals.push({ ...removal, place });
      } else {
        const placeholder = this.#assignPlaceholder(span);
        redacted.append(quote, placeholder, quote);
        removals.push({ rule, placeholder, place });
      }
    }
    redacted.append(text.slice(offset));
    return { text: redacted.toString(), removals };
  }
}
