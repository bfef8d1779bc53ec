/** Drafts cases from the input schemas of tools, and ranks them. */
import { formatNumberedId, joinList } from '../../common/text.js';
import type { Case, Expectation, PermittedOperation, Scope, Step } from '../../formats/index.js';
import { at } from '../../json/exact.js';
import { expectedOutcomes } from '../../judge/expected.js';
import { isMarkedAsWriting } from '../../wire/guard.js';
import { findPermission, hasEffect } from '../permissions.js';
import { isNeverSent } from '../plan.js';
import type { ListedTool } from './listed-tools.js';
import { findToolInputs, omitKey, type ToolInputs } from './tool-inputs.js';

/** The most useful kind of case comes first. */
const KINDS = ['valid', 'missing', 'wrong'] as const;
type Kind = (typeof KINDS)[number];

interface Draft {
  tool: ListedTool;
  kind: Kind;
  needsValue: boolean;
  call: Pick<Case, 'title' | 'input' | 'expect' | 'control' | 'blocked'>;
}

const toOperation = ({ name }: ListedTool): string => `tools/call ${name}`;
const isReadOnly = ({ tool }: ListedTool): boolean => at(tool, 'annotations', 'readOnlyHint') === true;

/** A refusal proves nothing without a control that succeeds, so a tool that needs a value gets only its valid call. */
function draftCalls(tool: ListedTool, { valid, needsValues, missing, wrong }: ToolInputs): Draft[] {
  const { name, path } = tool;
  const needsValue = needsValues !== undefined;
  const blocked = needsValues
    ? `Needs a value for ${joinList(needsValues) || 'its input'}: none was found that fits the schema. Not yet agreed.`
    : 'Drafted from the input schema, and not yet agreed.';
  // Before 2025-11-25 the specification lets a server refuse bad arguments either way.
  const takesEither = path.lacksProtocol || path.protocol < '2025-11-25';
  const expect: Expectation = { outcome: takesEither ? ['tool-error', 'protocol-error'] : 'tool-error' };
  const refusal = { expect, control: { input: valid } };
  const calls: Record<Kind, Draft['call'] | undefined> = {
    valid: { title: `${name} accepts a valid call`, input: valid, expect: { outcome: 'result' } },
    missing:
      missing === undefined
        ? undefined
        : { title: `${name} refuses a call without ${missing}`, input: omitKey(valid, missing), ...refusal },
    wrong: wrong && {
      title: `${name} refuses the wrong type for ${wrong[0]}`,
      input: { ...valid, [wrong[0]]: wrong[1] },
      ...refusal,
    },
  };
  return KINDS.flatMap((kind) => (calls[kind] ? { tool, kind, needsValue, call: { ...calls[kind], blocked } } : []));
}

function listCalls(tool: ListedTool, cases: Case[]): Step[] {
  return cases
    .flatMap((each): Step[] => each.steps ?? [each])
    .filter(({ operation }) => operation === toOperation(tool));
}

/** Arguments that have been agreed are more likely to work than any that are made up. */
function findAgreedInput(tool: ListedTool, { cases }: Scope): Step['input'] {
  const agreed = cases.filter((each) => !isNeverSent(each) && !each.steps);
  return listCalls(tool, agreed).find(({ expect }) => expectedOutcomes(expect).includes('result'))?.input;
}

/** By what the scope's cases do and not by their words, so that a draft that was edited is not drafted again. */
function listKindsCovered(tool: ListedTool, { required }: ToolInputs, { cases }: Scope): Kind[] {
  return listCalls(tool, cases).flatMap(({ expect, input, token }): Kind | [] => {
    const outcomes = expectedOutcomes(expect);
    if (outcomes.includes('result')) return 'valid';
    if (token || !(outcomes.includes('tool-error') || outcomes.includes('protocol-error'))) return [];
    return required.some((key) => at(input, key) === undefined) ? 'missing' : 'wrong';
  });
}

/** What the customer has permitted comes first, and then the less that a call can harm, the better. */
function rankRisk(tool: ListedTool, scope: Scope): number {
  const permission = findPermission(scope, { method: 'tools/call', subject: tool.name });
  const isWriting = isMarkedAsWriting(tool.tool) || (permission !== undefined && hasEffect(permission));
  if (permission && !isWriting) return 0;
  if (!isWriting) return isReadOnly(tool) ? 1 : 2;
  if (permission) return 3;
  return at(tool.tool, 'annotations', 'destructiveHint') === false ? 4 : 5;
}

/** The best first. Every kind is tried on one tool, and after that each tool gets a valid call before any gets more. */
export function rankDrafts(tools: ListedTool[], scope: Scope): Draft[] {
  const risks = new Map(tools.map((tool) => [tool, rankRisk(tool, scope)]));
  const getRisk = ({ tool }: Draft): number => risks.get(tool) ?? 0;
  const drafts = tools
    .flatMap((tool) => {
      const inputs = findToolInputs(at(tool.tool, 'inputSchema'), findAgreedInput(tool, scope));
      const covered = listKindsCovered(tool, inputs, scope);
      return draftCalls(tool, inputs).filter(({ kind }) => !covered.includes(kind));
    })
    .sort((a, b) => getRisk(a) - getRisk(b));
  const firstOfKind = new Set(KINDS.map((kind) => drafts.find((each) => each.kind === kind && !each.needsValue)));
  const rankWorth = (draft: Draft): number => {
    if (firstOfKind.has(draft)) return 0;
    return draft.needsValue ? 1.5 : KINDS.indexOf(draft.kind) + 1;
  };
  return drafts.sort((a, b) => getRisk(a) - getRisk(b) || rankWorth(a) - rankWorth(b));
}

/** Each tool's drafts stand together, numbered on from the scope's earlier ones. They leave out what a default gives. */
export function toCases(drafts: Draft[], { cases, paths, identities = [], defaults = {} }: Scope): Case[] {
  const lastNumber = Math.max(0, ...cases.map(({ id }) => Number(/^T-(\d{1,9})$/i.exec(id)?.[1] ?? 0)));
  const tools = drafts.map(({ tool }) => tool);
  const usualPaths = defaults.paths ?? [paths[0]?.id];
  return drafts
    .toSorted((a, b) => tools.indexOf(a.tool) - tools.indexOf(b.tool) || KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind))
    .map(({ tool, call: { title, ...request } }, index) => {
      const namesIdentity = tool.identity !== defaults.identity && identities.some(({ id }) => id === tool.identity);
      return {
        id: formatNumberedId('T', lastNumber + index + 1),
        title,
        ...(usualPaths.includes(tool.path.id) ? {} : { paths: [tool.path.id] }),
        ...(namesIdentity ? { identity: tool.identity } : {}),
        operation: toOperation(tool),
        ...request,
      };
    });
}

/** A `permission` is left out, so that the scope is refused until someone has written where it was agreed. */
export function listMissingPermissions(drafts: Draft[], scope: Scope): PermittedOperation[] {
  return [...new Set(drafts.map(({ tool }) => tool))]
    .filter(({ name }) => !findPermission(scope, { method: 'tools/call', subject: name }))
    .map((tool) => (isReadOnly(tool) ? toOperation(tool) : { operation: toOperation(tool), effect: 'state-changing' }));
}
