/** Facts about tools that a match cannot work out: the parts of their schemas, their sizes and their number. */
import { at, isObject, type Json, type JsonObject, stringifyJson, textAt } from '../../json/exact.js';
import { toMemberPath } from '../../json/place.js';
import { listSubschemas, type Subschema } from '../../json/subschemas.js';
import type { CheckContext } from '../../judge/checks/check.js';
import { createListingView, createWholeListingView, TOOLS } from './listings.js';
import type { ActiveView, Item } from './view.js';

/** No configured name is shorter, so a tool's name that is too long with this one is too long with any. */
const SHORTEST_SERVER_NAME = 's';

export const readServerName = ({ settings }: CheckContext): string =>
  textAt(settings, 'serverName') ?? SHORTEST_SERVER_NAME;

export const countBytes = (text: string): number => new TextEncoder().encode(text).length;

function describeSubschema({ schema, keys, via, depth }: Subschema): JsonObject {
  const under = via.at(-1) ?? null;
  return {
    schema,
    keywords: Object.keys(schema),
    types: [at(schema, 'type') ?? []].flat(),
    descriptionLength: textAt(schema, 'description')?.length ?? 0,
    isRoot: keys.length === 0,
    depth,
    under,
    via,
    property: under === 'properties' ? String(keys.at(-1)) : null,
  };
}

function listSchemaItems(tool: Json, member: string): Item[] {
  return listSubschemas(at(tool, member)).map((subschema) => ({
    value: describeSubschema(subschema),
    place: toMemberPath(member, subschema.keys),
  }));
}

function describeTool(tool: Json, context: CheckContext): JsonObject {
  const name = textAt(tool, 'name') ?? '';
  const description = textAt(tool, 'description') ?? '';
  const schema = at(tool, 'inputSchema');
  const properties = at(schema, 'properties');
  const subschemas = listSubschemas(schema);
  return {
    tool,
    nameLength: name.length,
    lengthWithServerName: readServerName(context).length + name.length,
    descriptionLength: description.length,
    descriptionBytes: countBytes(description),
    schemaBytes: countBytes(stringifyJson(schema)),
    bytes: countBytes(stringifyJson(tool)),
    parameters: isObject(properties) ? Object.keys(properties) : [],
    propertyCount: subschemas.filter(({ via }) => via.at(-1) === 'properties').length,
    depth: subschemas.reduce((deepest, { depth }) => Math.max(deepest, depth), 0),
  };
}

export const TOOL_SCHEMA_VIEWS: ActiveView[] = [
  createListingView(
    TOOLS,
    {
      name: 'input-subschemas',
      noun: 'schema',
      description:
        "Each tool's input schema and every schema inside it: the `schema` (an object, `true` or `false`), its `keywords`, its `types` as a list, its `descriptionLength`, `isRoot`, its `depth` in the arguments (1 for a parameter), the keyword that it stands `under`, all keywords on the way there as `via`, and the name of the `property` that it describes. References are not followed.",
    },
    (tool) => listSchemaItems(tool, 'inputSchema'),
  ),
  createListingView(
    TOOLS,
    { name: 'output-subschemas', noun: 'schema', description: 'As `input-subschemas`, for output schemas.' },
    (tool) => listSchemaItems(tool, 'outputSchema'),
  ),
  createListingView(
    TOOLS,
    {
      name: 'tool-facts',
      description:
        'Each `tool`, with `nameLength`, `lengthWithServerName` (its name and the setting `serverName` together, which counts as one character if it is not given), `descriptionLength`, `descriptionBytes`, the `bytes` of its JSON, and of its input schema: `schemaBytes`, the names of its `parameters`, its `propertyCount` at all levels and its greatest `depth`.',
    },
    (tool, context) => [{ value: describeTool(tool, context) }],
  ),
  createWholeListingView(
    TOOLS,
    {
      name: 'tool-listing',
      noun: 'listing',
      description: 'One item: the `count` of tools on all pages, and the `bytes` of their JSON.',
    },
    (tools) => [{ value: { count: tools.length, bytes: countBytes(stringifyJson(tools.map(({ value }) => value))) } }],
  ),
];
