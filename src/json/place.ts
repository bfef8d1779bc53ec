/** The location of a value: written as JSONPath, and read from a JSON Pointer. */

/** The names and indexes that lead to a value. */
export type Keys = (string | number)[];

export function jsonPathStep(key: string | number): string {
  if (typeof key === 'number') return `[${key}]`;
  return /^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}

export function toJsonPath(keys: Keys): string {
  return `$${keys.map(jsonPathStep).join('')}`;
}

/** As in rows[0].name. */
export const withoutRoot = (path: string): string => path.replace(/^\$\.?/, '');

export function toRelativePath(keys: Keys): string {
  return withoutRoot(toJsonPath(keys));
}

/** As in inputSchema.properties.name, for keys that lead on from that member. */
export function toMemberPath(member: string, keys: Keys): string {
  return member + keys.map(jsonPathStep).join('');
}

export const splitPointer = (pointer: string): string[] =>
  pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));

/** For a pointer in a URI, such as #/rows/a%20b. One that is badly encoded is read as it stands. */
export function splitFragment(fragment: string): string[] {
  try {
    return splitPointer(decodeURI(fragment));
  } catch {
    return splitPointer(fragment);
  }
}
