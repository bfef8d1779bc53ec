/** The consultant's own patterns, and the ready-made ones. */
import type { RedactionRule } from '../formats/index.js';
import { type Detector, type Finding, matchesOf } from './finding.js';

function passesLuhn(text: string): boolean {
  const digits = [...text.replace(/\D/g, '')].reverse().map(Number);
  return (
    digits.reduce((sum, digit, index) => sum + (index % 2 ? ((digit * 2) % 10) + Number(digit > 4) : digit), 0) % 10 ===
    0
  );
}

function passesMod97(text: string): boolean {
  const plain = text.replaceAll(' ', '');
  const digits = [...(plain.slice(4) + plain.slice(0, 4))].map((character) => Number.parseInt(character, 36));
  return BigInt(digits.join('')) % 97n === 1n;
}

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1?\d?\d)`;

const PRESETS: Record<NonNullable<RedactionRule['preset']>, [pattern: string, confirm?: (text: string) => boolean]> = {
  email: [String.raw`(?<![\w.+-])[\w.+-]{1,64}(?:@|%40)(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}\b`],
  phone: [String.raw`(?<![\w+])\+[1-9](?:[ .()-]{0,2}\d){7,14}\b|\(\d{3}\) ?\d{3}-\d{4}\b`],
  ipv4: [String.raw`(?<![\w.])(?:${OCTET}\.){3}${OCTET}(?!\w|\.\d)`],
  'payment-card': [String.raw`(?<![\w.-])[2-6](?:[ -]?\d){13,18}(?![\w-])`, passesLuhn],
  iban: [String.raw`\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b`, passesMod97],
  'us-ssn': [String.raw`(?<![\w-])\d{3}-\d\d-\d{4}(?![\w-])`],
};

/** A rule is named by its place in the list, never by what it matches. */
export function ruleName({ name, preset }: RedactionRule, index: number): string {
  return name ?? preset ?? `scope-rule-${index + 1}`;
}

/** Finds the given group of each match, or the whole match if there is no such group. */
export function patternDetector(rule: RedactionRule, index: number, group = 1): Detector | undefined {
  const [source, confirm] = rule.preset ? PRESETS[rule.preset] : [rule.pattern];
  if (source === undefined) return undefined;
  const pattern = new RegExp(source, 'gd');
  return (text) =>
    matchesOf(pattern, text).flatMap((match): Finding[] => {
      const [start = 0, end = 0] = match.indices?.[group] ?? match.indices?.[0] ?? [];
      const value = text.slice(start, end);
      return value && (confirm?.(value) ?? true)
        ? [{ start, end, value, rule: ruleName(rule, index), basis: 'rule' }]
        : [];
    });
}
