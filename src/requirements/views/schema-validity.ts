/** Whether each tool's input and output schemas are schemas that a validator can use. */
import type { Revision } from '../../formats/index.js';
import { DIALECTS, validateSchema } from '../../json/dialects.js';
import { at, isObject, type Json, type JsonObject, textAt } from '../../json/exact.js';
import { toMemberPath } from '../../json/place.js';
import { listReferences } from '../../json/schema-references.js';
import { listSubschemas } from '../../json/subschemas.js';
import { describeViolation } from '../../json/violations.js';
import { createListingView, TOOLS } from './listings.js';
import type { ActiveView, Item } from './view.js';

type Derive = (schema: JsonObject, member: string, revision: Revision) => Item[];

function createSchemaView(heading: Pick<ActiveView, 'name' | 'noun' | 'description'>, derive: Derive): ActiveView {
  return createListingView(TOOLS, heading, (tool: Json, { protocol }) =>
    (protocol >= '2025-06-18' ? ['inputSchema', 'outputSchema'] : ['inputSchema']).flatMap((member) => {
      const schema = at(tool, member);
      return isObject(schema) ? derive(schema, member, protocol) : [];
    }),
  );
}

const describeValidity: Derive = (schema, member, revision) => {
  // Earlier revisions name no default, so they leave the dialect to the server.
  const validity = validateSchema(schema, revision >= '2025-11-25' ? ['2020-12'] : DIALECTS);
  if (!validity)
    return [{ value: null, place: member, unsettled: `evpack does not know the dialect ${schema.$schema}` }];
  const { dialect, violations } = validity;
  const [first] = violations;
  const fault: JsonObject = first ? { violation: `${describeViolation(first)} (JSON Schema ${dialect})` } : {};
  return [{ value: { member, dialect, ...fault }, place: member }];
};

/** JSON Schema asks for the Unicode flag, but a validator may do without it, and it allows fewer escapes. */
function isRegularExpression(pattern: string): boolean {
  return ['u', ''].some((flags) => {
    try {
      return Boolean(new RegExp(pattern, flags));
    } catch {
      return false;
    }
  });
}

const listPatterns: Derive = (root, member) =>
  listSubschemas(root).flatMap(({ schema, keys }) => {
    const byName = at(schema, 'patternProperties');
    return [textAt(schema, 'pattern') ?? [], isObject(byName) ? Object.keys(byName) : []].flat().map((pattern) => ({
      value: { member, pattern, isValid: isRegularExpression(pattern) },
      place: toMemberPath(member, keys),
    }));
  });

export const SCHEMA_VALIDITY_VIEWS: ActiveView[] = [
  createSchemaView(
    {
      name: 'schema-validity',
      noun: 'schema',
      description:
        "Each tool's input and output schema: which `member` of the tool it is, its `dialect`, and its first `violation` of that dialect's meta-schema, if it has one. Before revision 2025-11-25, a schema without `$schema` may be of any dialect.",
    },
    describeValidity,
  ),
  createSchemaView(
    {
      name: 'schema-references',
      noun: 'reference',
      description:
        "Each `$ref` and `$dynamicRef` in a tool's schemas: the `member` of the tool, the `reference`, its `target`, which is `found`, `missing` or `external`, and `isLocal` for the first two.",
    },
    (schema, member) =>
      listReferences(schema).map(({ keys, ...facts }) => ({
        value: { member, ...facts, isLocal: facts.target !== 'external' },
        place: toMemberPath(member, keys),
      })),
  ),
  createSchemaView(
    {
      name: 'schema-patterns',
      noun: 'pattern',
      description:
        "Each regular expression in a tool's schemas: the `member` of the tool, the `pattern`, and whether it `isValid` in ECMA-262.",
    },
    listPatterns,
  ),
];
