import type { Expectation, Match, Path } from '../../formats/index.js';
import { isObject } from '../../json/exact.js';
import { assertJsonPath } from '../../json/query.js';
import { schemaFault } from '../../json/schema-fault.js';
import { expectedOutcomes } from '../../judge/expectations.js';
import type { Place } from '../../yaml/shape.js';
import { compiles, invalid, type Mistakes, validPattern } from './mistakes.js';

export function* validJsonPath(place: Place, path: string): Mistakes {
  yield* compiles(place, 'JSONPath', () => assertJsonPath(path));
}

function* matchRules(place: Place, match: Match): Mistakes {
  const { path, in: _in, some: _some, ...conditions } = match;
  const count = Object.keys(conditions).length;
  yield* validJsonPath([...place, 'path'], path);
  yield* validPattern([...place, 'pattern'], match.pattern);
  if (count === 0) {
    yield invalid(
      place,
      'This match compares nothing.',
      'Add equals, contains, pattern, exists, absent, count, min, max or schema.',
    );
  }
  if (match.absent && count > 1)
    yield invalid([...place, 'absent'], 'What is absent cannot be compared.', 'Keep "absent" alone.');
  if (
    match.contains === '' ||
    match.contains === null ||
    (isObject(match.contains) && !Object.keys(match.contains).length)
  ) {
    yield invalid([...place, 'contains'], '"contains" is empty, so it could not fail.', 'Say what is to be found.');
  }
  const fault = match.schema && schemaFault(match.schema);
  if (fault) yield invalid([...place, 'schema'], `This JSON Schema cannot be used: ${fault}.`, 'Correct it.');
}

export function* expectationRules(place: Place, expect: Expectation, paths: Path[]): Mistakes {
  for (const [index, match] of (expect.match ?? []).entries()) yield* matchRules([...place, 'match', index], match);
  for (const [name, match] of Object.entries(expect.headers ?? {})) {
    if (typeof match !== 'string') yield* validPattern([...place, 'headers', name, 'pattern'], match.pattern);
  }
  const stdio = paths.find(({ transport }) => transport === 'stdio');
  const needsHttp = expect.status || expect.headers || expectedOutcomes(expect).every((kind) => kind === 'http-error');
  if (stdio && needsHttp) {
    const message = `The path ${stdio.id} is over stdio, which has no HTTP status or headers.`;
    yield invalid(place, message, 'Make a separate case for that path.');
  }
}
