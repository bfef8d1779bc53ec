/** What the official TypeScript clients reject in an opening, a listing or the metadata of a sign-in. */
import { memoize } from '../../common/memoize.js';
import type { Revision } from '../../formats/index.js';
import { asText, at, isObject, type Json, type JsonObject, textAt } from '../../json/exact.js';
import { toMemberPath } from '../../json/place.js';
import { listSubschemas } from '../../json/subschemas.js';
import { describeViolation, type Violation } from '../../json/violations.js';
import { isToken } from '../../protocol/headers.js';
import { isStateless, openingMethod, REVISIONS } from '../../protocol/revisions.js';
import { findCompileFault } from '../clients/sdk-output-schemas.js';
import { FAULTS, type Faults, gatherFaults, listSdkViolations, type SdkVersion } from '../clients/sdk-schemas.js';
import { AUTHORIZATION_VIEWS } from './authorization.js';
import {
  createListingView,
  type Listing,
  listingTraffic,
  listPages,
  PROMPTS,
  RESOURCES,
  readListing,
  TEMPLATES,
  TOOLS,
} from './listings.js';
import type { ActiveView, Item } from './view.js';

function classify({ keys: [member, inner], value }: Violation): string {
  const isSchema = member === 'inputSchema' || member === 'outputSchema';
  if (isSchema && inner === 'properties' && typeof value === 'boolean') return 'booleanSchema';
  if (member === 'inputSchema' && (inner ?? 'type') === 'type') return 'inputSchemaType';
  if (member === 'outputSchema' && inner === 'type') return 'outputSchemaType';
  return value === null ? 'nullMember' : 'other';
}

/** The first violation of each kind, and under `any` the first of all. */
function toFaults(violations: Violation[]): Faults {
  const faults: Faults = {};
  for (const violation of violations) {
    const kind = classify(violation);
    // Version 1 would also take an array there, which is no advice to give.
    const problem = kind === 'booleanSchema' ? `is ${violation.value}, and must be an object` : violation.problem;
    faults[kind] ??= describeViolation({ ...violation, problem });
    faults.any ??= faults[kind];
  }
  return faults;
}

/** Version 2 is stricter than the specification, since the parameter must have one plain type of its own. */
function findHeaderFault(inputSchema: Json | undefined): string | undefined {
  const names = new Set<string>();
  for (const { schema, keys, via } of listSubschemas(inputSchema)) {
    const header = at(schema, 'x-mcp-header');
    if (header === undefined) continue;
    const name = asText(header).toLowerCase();
    const fault = [
      (via.length === 0 || via.some((keyword) => keyword !== 'properties')) && 'is not on a plain property',
      !isToken(header) && 'is no header name',
      !['string', 'integer', 'boolean'].includes(textAt(schema, 'type') ?? '') && 'is on a type that cannot be sent',
      names.has(name) && 'repeats a name',
    ].find(Boolean);
    if (fault) return `x-mcp-header at ${toMemberPath('inputSchema', keys)} ${fault}`;
    names.add(name);
  }
  return undefined;
}

function findToolFaults(tool: Json, version: SdkVersion, revision: Revision): Faults {
  const violations = listSdkViolations(version, revision, TOOLS.method, { tools: [tool] })
    .filter(({ keys }) => keys[0] === TOOLS.member)
    .map((violation) => ({ ...violation, keys: violation.keys.slice(2) }));
  const outputSchema = at(tool, 'outputSchema');
  return {
    ...toFaults(violations),
    outsideOutputSchema: toFaults(violations.filter(({ keys }) => keys[0] !== 'outputSchema' || keys.length === 1))
      .other,
    uncompilable: isObject(outputSchema) ? findCompileFault(version, outputSchema) : undefined,
    header: isStateless(revision) ? findHeaderFault(at(tool, 'inputSchema')) : undefined,
  };
}

const describeTool = (tool: Json, revision: Revision): Json => ({
  faults: gatherFaults(revision, (version) => findToolFaults(tool, version, revision)),
});

/** Many requirements read the same listing. */
const describers = new Map(REVISIONS.map((each) => [each, memoize((tool: JsonObject) => describeTool(tool, each))]));

/** The tools have a view of their own, so their pages are judged without them. */
function describePage(page: Json, number: number, { method, member, key }: Listing, revision: Revision): Item {
  const entries = at(page, member);
  const judged = method === TOOLS.method && isObject(page) && Array.isArray(entries) ? { ...page, [member]: [] } : page;
  let subject: string | undefined;
  const faults = gatherFaults(revision, (version) => {
    const violations = listSdkViolations(version, revision, method, judged);
    subject ??= textAt(page, ...(violations[0]?.keys.slice(0, 2) ?? []), key);
    return toFaults(violations);
  });
  return { value: { number, faults }, subject };
}

function createPagesView(name: string, listing: Listing): ActiveView {
  return {
    name,
    noun: 'page',
    description: `Each page of ${listing.method}${listing === TOOLS ? ', without its tools' : ''}, with its \`number\`. ${FAULTS}: \`any\` fault, a \`nullMember\`, or an \`other\`.`,
    traffic: () => listingTraffic(listing),
    read: (answers, _opening, { protocol }) =>
      at(answers[0]?.reply, 'result') === undefined
        ? readListing(listing, answers)
        : listPages(answers).map((page, index) => describePage(page, index + 1, listing, protocol)),
  };
}

/** `chooseDefinition` names the schema for an item of the view that this one builds on. */
function createMetadataView(name: string, base: string, chooseDefinition: (search: Json) => string): ActiveView {
  const view = AUTHORIZATION_VIEWS.find((each) => each.name === base) as ActiveView;
  return {
    ...view,
    name,
    description: `The document of \`${base}\`, if it was found. ${FAULTS}: \`any\` fault.`,
    read: (answers, opening, context) => {
      const items = view.read(answers, opening, context);
      if (!Array.isArray(items)) return items;
      return items.flatMap((item) => {
        if (item.verdict) return item;
        const { value, place } = item;
        const metadata = at(value, 'metadata');
        if (metadata === undefined) return [];
        const find = (version: SdkVersion): Faults =>
          toFaults(listSdkViolations(version, context.protocol, chooseDefinition(value), metadata));
        return { place, value: { faults: gatherFaults(context.protocol, find) } };
      });
    },
  };
}

export const SDK_LISTING_VIEWS: ActiveView[] = [
  {
    name: 'sdk-opening',
    noun: 'opening',
    description: `The result of the opening. ${FAULTS}: \`any\` fault.`,
    read: (_answers, { result }, { protocol }) => {
      if (!isObject(result)) return [];
      // The client reads this result before it knows the revision, and so pays no heed to its type.
      const { resultType: _resultType, ...opening } = result;
      const find = (version: SdkVersion): Faults =>
        toFaults(listSdkViolations(version, protocol, openingMethod(protocol), opening));
      return [{ value: { faults: gatherFaults(protocol, find) } }];
    },
  },
  createListingView(
    TOOLS,
    {
      name: 'sdk-tools',
      description: `Each tool. ${FAULTS}: a \`nullMember\`, the \`inputSchemaType\`, the \`outputSchemaType\`, a \`booleanSchema\`, an \`other\` member, such a member \`outsideOutputSchema\`, \`any\` of those, an \`uncompilable\` output schema, or a \`header\` annotation.`,
    },
    (tool, { protocol }) => [
      { value: (isObject(tool) && describers.get(protocol)?.(tool)) || describeTool(tool, protocol) },
    ],
  ),
  createPagesView('sdk-tool-pages', TOOLS),
  createPagesView('sdk-prompt-pages', PROMPTS),
  createPagesView('sdk-resource-pages', RESOURCES),
  createPagesView('sdk-template-pages', TEMPLATES),
  createMetadataView('sdk-resource-metadata', 'resource-metadata', () => 'resource'),
  createMetadataView('sdk-authorization-server', 'first-authorization-server', (search) =>
    textAt(search, 'address')?.includes('/.well-known/openid-configuration') ? 'openid' : 'oauth',
  ),
];
