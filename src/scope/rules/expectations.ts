import type { Expectation, Match, Path } from '../../formats/index.js';
import { isObject } from '../../json/exact.js';
import { assertJsonPath } from '../../json/query.js';
import { findSchemaFault } from '../../json/schema-fault.js';
import { expectedOutcomes } from '../../judge/expected.js';
import type { Place } from '../../yaml/shape.js';
import { invalid, type Mistakes, patternRules, syntaxRules } from './mistakes.js';

export function* jsonPathRules(place: Place, path: string): Mistakes {
  yield* syntaxRules(place, 'JSONPath', () => assertJsonPath(path));
}

/** A `contains` with such a part could not fail. */
function isEmptyPart(part: unknown): boolean {
  return part === '' || part === null || (isObject(part) && Object.keys(part).length === 0);
}

function* matchRules(place: Place, match: Match): Mistakes {
  const comparisons = Object.keys(match).filter((key) => !['path', 'each', 'in', 'some'].includes(key));
  yield* jsonPathRules([...place, 'path'], match.path);
  if (match.each !== undefined) yield* jsonPathRules([...place, 'each'], match.each);
  yield* patternRules([...place, 'pattern'], match.pattern);
  if (comparisons.length === 0) {
    const remedy = 'Add equals, contains, pattern, exists, absent, count, min, max or schema.';
    yield invalid(place, 'This match compares nothing.', remedy);
  }
  if (match.absent && comparisons.length > 1) {
    yield invalid([...place, 'absent'], 'What is absent cannot be compared.', 'Keep "absent" alone.');
  }
  if (isEmptyPart(match.contains)) {
    yield invalid([...place, 'contains'], '"contains" is empty, so it could not fail.', 'Say what is to be found.');
  }
  const fault = match.schema && findSchemaFault(match.schema);
  if (fault) yield invalid([...place, 'schema'], `This JSON Schema cannot be used: ${fault}.`, 'Correct it.');
}

export function* expectationRules(place: Place, expect: Expectation, paths: Path[]): Mistakes {
  for (const [index, match] of (expect.match ?? []).entries()) yield* matchRules([...place, 'match', index], match);
  for (const [name, match] of Object.entries(expect.headers ?? {})) {
    if (typeof match !== 'string') yield* patternRules([...place, 'headers', name, 'pattern'], match.pattern);
  }
  const stdio = paths.find(({ transport }) => transport === 'stdio');
  const needsHttp = expect.status || expect.headers || expectedOutcomes(expect).every((kind) => kind === 'http-error');
  if (stdio && needsHttp) {
    const message = `The path ${stdio.id} is over stdio, which has no HTTP status or headers.`;
    yield invalid(place, message, 'Make a separate case for that path.');
  }
}
