/** Redacts every text of a capture, and lists what was removed. */

import type { Capture, Headers, RawCapture, Redacted, RedactionStatus } from '../../formats/index.js';
import { at, isObject, mapLeaves, stringifyJson, tryParseJson } from '../../json/exact.js';
import { CUT_MARK } from '../../presets/preset.js';
import type { Field, Redactor } from '../redactor.js';

type Redaction = Capture['redactions'][number];

interface CaptureField extends Field {
  place: string;
  /** Puts the redacted text into the capture. */
  write(text: string): void;
}

function listFields(capture: RawCapture): CaptureField[] {
  const fields: CaptureField[] = [];
  const add = <T extends object>(owner: T | undefined, key: keyof T, place: string, traits?: Partial<Field>): void => {
    const text = owner?.[key];
    if (!owner || typeof text !== 'string') return;
    fields.push({ ...traits, text, place, write: (redacted) => Reflect.set(owner, key, redacted) });
  };
  const addHeaders = (headers: Headers | undefined, side: string): void => {
    for (const header of headers ?? []) {
      add(header, 0, `${side}.headers`);
      add(header, 1, `${side}.headers.${header[0]}`, { name: header[0] });
    }
  };
  // What follows a timeout, or an overflow of stderr, may begin or end in the middle of a secret.
  const isCut = capture.error !== undefined || capture.role === 'closing' || capture.stderrDropped !== undefined;
  add(capture, 'operation', 'operation');
  add(capture.request, 'url', 'request.url');
  addHeaders(capture.request.headers, 'request');
  add(capture.request, 'body', 'request.body', { isVerbatim: true });
  addHeaders(capture.response?.headers, 'response');
  add(capture.response, 'body', 'response.body', { isVerbatim: true, isCut });
  add(capture, 'stream', 'stream', { isVerbatim: true, isCut });
  add(capture, 'stderr', 'stderr', { isVerbatim: true, isCut });
  add(capture.error, 'message', 'error');
  return fields;
}

/** A result as the client handed it to its model. The client may have cut it in the middle of a secret. */
function listModelOutputFields({ role, request }: RawCapture): CaptureField[] {
  const body = role === 'model' ? tryParseJson(request.body) : undefined;
  const output = at(body, 'output');
  if (!isObject(output) || typeof output.text !== 'string') return [];
  // The marks are kept, and stand at the odd places.
  const pieces = output.text.split(CUT_MARK);
  return pieces.flatMap((text, index): CaptureField | [] => {
    if (index % 2 === 1) return [];
    const write = (redacted: string): void => {
      pieces[index] = redacted;
      output.text = pieces.join('');
      request.body = stringifyJson(body);
    };
    return {
      text,
      place: 'request.body $.output.text',
      isVerbatim: true,
      isCut: pieces.length > 1,
      isCopy: true,
      write,
    };
  });
}

/** A place is made of keys and header names, which can be secrets too. */
function redactPlaces(redactions: Redaction[], redactor: Redactor): Redaction[] {
  const places = redactor.redactFields(redactions.map(({ place }) => ({ text: place })));
  return redactions.map((redaction, index) => ({ ...redaction, place: places[index]?.text ?? '' }));
}

/** Stands in an entry that sums up many values. */
const VARIOUS_PLACEHOLDERS = '[REDACTED-*]';
/** With an entry for each, the list for a reply of 100,000 secrets would be larger than the reply. */
const MAX_ENTRIES = 1000;

/** Counts the removals by rule, place and placeholder. Beyond its limit, it counts them only by rule and field. */
class RedactionList {
  readonly #entries = new Map<string, Redaction>();

  add(redaction: Redaction, fieldPlace?: string): void {
    const { rule, place, placeholder, count } = redaction;
    const key = `${rule} ${place} ${placeholder}`;
    const earlier = this.#entries.get(key);
    if (earlier) {
      earlier.count += count;
    } else if (fieldPlace !== undefined && this.#entries.size >= MAX_ENTRIES) {
      this.add({ rule, place: fieldPlace, placeholder: VARIOUS_PLACEHOLDERS, count });
    } else {
      this.#entries.set(key, { ...redaction });
    }
  }

  get entries(): Redaction[] {
    return [...this.#entries.values()];
  }
}

function sumRepeats(redactions: Redaction[]): RedactionList {
  const list = new RedactionList();
  for (const redaction of redactions) list.add(redaction);
  return list;
}

/** Copies what redaction writes to. The texts are shared, since one may have 16 MB. */
function copyCapture(capture: Capture): Capture {
  return mapLeaves(capture, (leaf) => leaf) as Capture;
}

/** Also takes a capture that is already redacted, and adds to its list. */
export function redactCapture(original: RawCapture | Capture, redactor: Redactor): Redacted<Capture> {
  const { redactions, ...capture } = copyCapture({ redactions: [], ...original });
  const list = sumRepeats(redactions);
  for (const listPart of [listModelOutputFields, listFields]) {
    const fields = listPart(capture);
    for (const [index, { text, removals }] of redactor.redactFields(fields).entries()) {
      const field = fields[index] as CaptureField;
      field.write(text);
      for (const { rule, placeholder, place } of removals) {
        list.add({ rule, place: place ? `${field.place} ${place}` : field.place, placeholder, count: 1 }, field.place);
      }
    }
  }
  return { ...capture, redactions: sumRepeats(redactPlaces(list.entries, redactor)).entries } as Redacted<Capture>;
}

/** Whether redacting a capture again removed more. Each removal is counted, and a place may have lost a secret too. */
export function hasNewRedactions(before: Capture, after: Capture): boolean {
  return JSON.stringify(after.redactions) !== JSON.stringify(before.redactions);
}

export function getRedactionStatus({ error, redactions }: Capture): RedactionStatus {
  if (error?.code === 'withheld') return 'withheld';
  return redactions.length > 0 ? 'redacted' : 'nothing-found';
}
