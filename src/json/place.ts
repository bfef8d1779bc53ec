/** Writes the way to a value as JSONPath. */

export function stepTo(key: string | number): string {
  if (typeof key === 'number') return `[${key}]`;
  return /^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}

export const placeOf = (keys: (string | number)[]): string =>
  keys.reduce<string>((place, key) => place + stepTo(key), '$');
