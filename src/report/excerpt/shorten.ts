/** Cuts lines down to what a finding has room for, around the spots that matter. */
import { cutAround } from '../../common/text.js';
import type { Keys } from '../../json/place.js';
import { type JsonLine, startsWithKeys } from './json-lines.js';
import type { Spot } from './spots.js';

export interface Excerpt {
  lines: string[];
  /** The lines, counted from 0, that show a spot. */
  marked: number[];
  isShortened: boolean;
}

const MAX_LINE_LENGTH = 260;
/** A larger value is marked only by its first line. */
const MAX_MARKED_LINES = 6;
const MAX_SPOTS = 3;

/** The name of a member stays, wherever its value is cut. */
function cutLine({ text }: JsonLine, column = 0): string {
  const [lead = ''] = /^ *("[^"]{0,80}": )?/.exec(text) ?? [];
  return lead + cutAround(text.slice(lead.length), column, MAX_LINE_LENGTH);
}

export function shortenText(text: string, maxLines: number): Excerpt {
  const all = text === '' ? [] : text.split(/\r?\n/);
  const lines = [
    ...all.slice(0, maxLines).map((line) => cutAround(line, 0, MAX_LINE_LENGTH)),
    ...(all.length > maxLines ? ['…'] : []),
  ];
  return { lines, marked: [], isShortened: lines.join('\n') !== all.join('\n') };
}

function listMarkedRows(lines: JsonLine[], { keys }: Spot): number[] {
  const rows = lines.flatMap((line, row) => (startsWithKeys(line.keys, keys) ? row : []));
  return rows.length > MAX_MARKED_LINES ? rows.slice(0, 1) : rows;
}

/** The lines that open what holds a spot, and those that name it, such as a tool's name. */
function isLandmark({ keys, part }: JsonLine, spots: Keys[]): boolean {
  const holdsSpot = (holder: Keys): boolean => spots.some((spot) => startsWithKeys(spot, holder));
  if (part === 'start') return holdsSpot(keys);
  return part === 'whole' && keys.at(-1) === 'name' && holdsSpot(keys.slice(0, -1));
}

export function shortenJson(lines: JsonLine[], allSpots: Spot[], maxLines: number): Excerpt {
  const spots = allSpots.slice(0, MAX_SPOTS);
  const markedRows = new Set(allSpots.slice(0, maxLines).flatMap((spot) => listMarkedRows(lines, spot)));
  const centres = spots.flatMap((spot) => listMarkedRows(lines, spot));
  const places = spots.map(({ keys }) => keys);
  const kept = new Set([...centres, ...lines.flatMap((line, row) => (isLandmark(line, places) ? row : []))]);
  // The room that is left goes to the lines nearest to a spot, with more of what follows it than of what precedes it.
  const room = lines.length <= maxLines + 3 ? lines.length : maxLines;
  for (let distance = 0; kept.size < room && distance <= 2 * lines.length; distance++) {
    const near = (centres.length ? centres : [0]).flatMap((row) => [row + distance, row - Math.floor(distance / 2)]);
    for (const row of near) if (lines[row] && kept.size < room) kept.add(row);
  }
  // A gap takes a line too, so one of a single line saves nothing.
  for (const row of [...kept]) if (lines[row + 1] && (kept.has(row + 2) || !lines[row + 2])) kept.add(row + 1);

  const excerpt: Excerpt = { lines: [], marked: [], isShortened: kept.size < lines.length };
  const addGap = (row: number): number => excerpt.lines.push(`${/^ */.exec(lines[row]?.text ?? '')?.[0]}…`);
  for (const [row, line] of lines.entries()) {
    if (!kept.has(row)) {
      if (row === 0 || kept.has(row - 1)) addGap(row);
      continue;
    }
    const text = cutLine(line, spots.find(({ keys }) => String(keys) === String(line.keys))?.column);
    if (markedRows.has(row)) excerpt.marked.push(excerpt.lines.length);
    excerpt.lines.push(text);
    excerpt.isShortened ||= text !== line.text || line.part === 'folded';
  }
  return excerpt;
}
