/** What a script cannot take from the record: secrets, which come from variables, and values that each run gets afresh. */
import { hasPlaceholder } from '../formats/placeholders.js';
import { isEqualJson } from '../json/compare.js';
import { type Json, stringifyJson } from '../json/exact.js';
import type { Gap, PlannedRequest, Template, ValuePlace } from './plan.js';

const PLACEHOLDER_IN_GROUP = /(\[REDACTED-[^\]\s]{0,20}\])/;

export const listPlaceholders = (text: string): string[] =>
  text.split(PLACEHOLDER_IN_GROUP).filter((_, index) => index % 2 === 1);

export const toVariableName = (...words: string[]): string =>
  words
    .join('_')
    .toUpperCase()
    .replace(/[^A-Z0-9]+/g, '_')
    .replace(/^(?=\d)/, '_');

export function joinParts(parts: (string | Gap)[]): Template {
  const joined: (string | Gap)[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (typeof part === 'string' && typeof last === 'string') joined[joined.length - 1] = last + part;
    else if (part !== '') joined.push(part);
  }
  return joined.every((part) => typeof part === 'string') ? joined.join('') : joined;
}

function findUnusedName(name: string, isUsed: (name: string) => boolean): string {
  let unused = name;
  for (let number = 2; isUsed(unused); number++) unused = `${name}_${number}`;
  return unused;
}

/** The environment variables of one script. */
export class Variables {
  readonly descriptions: Record<string, string> = {};
  /** By run and placeholder, since each run numbers its placeholders afresh. */
  readonly #byPlaceholder = new Map<string, string>();

  declare(variable: string, description: string): Gap {
    this.descriptions[variable] ??= description;
    return { variable };
  }

  /** From now on, this placeholder stands for that variable wherever it occurs. */
  link(run: string, placeholder: string, variable: string): void {
    this.#byPlaceholder.set(`${run} ${placeholder}`, variable);
  }

  isLinked(run: string, placeholder: string): boolean {
    return this.#byPlaceholder.has(`${run} ${placeholder}`);
  }

  /** Puts a variable in the place of each placeholder. */
  replacePlaceholders(text: string, run: string, place: string): (string | Gap)[] {
    return text.split(PLACEHOLDER_IN_GROUP).map((piece, index) => {
      if (index % 2 === 0) return piece;
      let variable = this.#byPlaceholder.get(`${run} ${piece}`);
      if (variable === undefined) {
        variable = findUnusedName(toVariableName(piece.slice(1, -1)), (name) => name in this.descriptions);
        this.link(run, piece, variable);
        this.declare(variable, `the value that was redacted from ${place}`);
      }
      return { variable };
    });
  }
}

interface OfferedValue {
  name: string;
  value: Json;
  request: PlannedRequest;
  place: ValuePlace;
  /** The case itself saves it, under this name. */
  isWritten?: boolean;
}

/** The values of one replay's replies that a later request may need. Only those that are taken are saved. */
export class SavedValues {
  readonly #offers: OfferedValue[] = [];
  readonly #names = new Map<OfferedValue, string>();

  offer(offer: OfferedValue): void {
    this.#offers.push(offer);
  }

  findWritten(name: string): OfferedValue | undefined {
    return this.#offers.findLast((each) => each.isWritten && each.name === name);
  }

  /** The latest reply that gave this very value. */
  findEqual(name: string, value: Json | undefined): OfferedValue | undefined {
    return this.#offers.findLast((each) => !each.isWritten && each.name === name && isEqualJson(each.value, value));
  }

  take(offer: OfferedValue): Gap {
    const taken = [...this.#names.values()];
    const saved = this.#names.get(offer) ?? findUnusedName(offer.name, (name) => taken.includes(name));
    this.#names.set(offer, saved);
    const isSecret = hasPlaceholder(stringifyJson(offer.value)) || undefined;
    offer.request.saves = { ...offer.request.saves, [saved]: { ...offer.place, isSecret } };
    return { saved };
  }
}
