/** Requirements on tools, prompts and resources. */

import { groupBy } from '../../common/group-by.js';
import { pluralize } from '../../common/text.js';
import type { Comparison } from '../../formats/index.js';
import { at, type Json, stringifyJson, textAt } from '../../json/exact.js';
import { INVALID_PARAMS, RESOURCE_NOT_FOUND } from '../../protocol/error-codes.js';
import { isStateless, META } from '../../protocol/revisions.js';
import { readListedTools } from '../answer.js';
import { isCorrected, type Rules } from '../corrections.js';
import { compareAnswer } from '../expectations.js';
import type { Answers, Script, ScriptStep } from '../script.js';
import { buildItemsSentence, compareAspect } from '../sentences/aspects.js';
import { createComparison, notApplicable, unknown, verdictFromComparisons } from '../verdict.js';
import type { Check } from './check.js';
import { headerAnnotations } from './header-annotations.js';
import { structuredOutput } from './structured-output.js';

const quotedName = (tool: Json): string => stringifyJson(at(tool, 'name'));

const HAS_TOOLS: ScriptStep['expect'] = { match: [{ path: '$.result.tools', schema: { type: 'array' } }] };

/** Lists the tools, and names those for which `isRight` does not hold. */
function checkEveryTool(rules: Rules, expected: string, isRight: (tool: Json, usesOfName: number) => boolean): Script {
  return {
    steps: [{ operation: 'tools/list', isPrerequisite: true, expect: HAS_TOOLS }],
    sharedAs: 'tools/list',
    examineEarly: ([answer]) => {
      const tools = at(answer?.reply, 'result', 'tools');
      if (!Array.isArray(tools) && isCorrected(rules, 'own-requirement'))
        return unknown('prerequisite-failed', 'The check needs tools/list, whose result has no "tools" array.');
      const isEmpty = Array.isArray(tools) && tools.length === 0;
      return isEmpty ? notApplicable('capability-not-offered', 'The server lists no tools.') : undefined;
    },
    examine: ([answer]) => {
      const tools = readListedTools(answer);
      const byName = groupBy(tools, quotedName);
      const wrong = tools.filter((tool) => !isRight(tool, byName.get(quotedName(tool))?.length ?? 0));
      const observed = wrong.length ? `otherwise for ${wrong.map(quotedName).join(', ')}` : 'no exception';
      const subjects = [...new Set(wrong.map((tool) => textAt(tool, 'name') ?? quotedName(tool)))];
      const counts = { noun: 'tool', total: tools.length, faulty: wrong.length };
      const sentence = buildItemsSentence(counts, expected, wrong.map(quotedName).join(', '));
      const subject = pluralize(tools.length, 'tool');
      return [createComparison(subject, expected, observed, wrong.length === 0, { subjects, sentence })];
    },
  };
}

/** A server whose listing is broken gives the wrong error to everything, which says nothing of this request. */
function checkRefusal(rules: Rules, refused: ScriptStep, listing: string): Script {
  const control = { operation: listing, paginate: false };
  if (!isCorrected(rules, 'own-requirement')) return { steps: [refused], control };
  const compare = ([answer]: Answers): Comparison[] => (answer ? compareAnswer(refused, answer) : []);
  const isWrongError = (answers: Answers): boolean =>
    !answers[0]?.outcomes.includes('result') && compare(answers).some(({ met }) => !met);
  return {
    steps: [
      { ...refused, anyAnswer: true },
      { ...control, isPrerequisite: true, anyAnswer: true, when: isWrongError },
    ],
    // A finding is to quote the refusal, and not the listing that came after it.
    examine: (answers) => ({
      ...verdictFromComparisons(compare(answers)),
      decisiveEvidence: answers[0]?.captures.map(({ id }) => id),
    }),
    control,
  };
}

/** The order has to hold only "when the underlying set of tools has not changed". */
function compareOrder(first: string[], second: string[], rules: Rules): Comparison {
  const inFirst = new Set(first);
  const inSecond = new Set(second);
  const counts = (name: string): boolean =>
    !isCorrected(rules, 'listing-order') || (inFirst.has(name) && inSecond.has(name));
  const expected = `[${first.filter(counts)}]`;
  const observed = `[${second.filter(counts)}]`;
  return compareAspect('Order of the second listing', expected, observed, expected === observed);
}

/** A listing that fails on its first page says nothing of its cursors. */
export const followCursors = (operation: string): ScriptStep[] => [
  { operation, paginate: false, isPrerequisite: true },
  { operation, when: ([firstPage]) => textAt(firstPage?.reply, 'result', 'nextCursor') !== undefined },
];

export const FEATURE_CHECKS: Check[] = [
  {
    name: 'tools-listed',
    // Earlier revisions only fix the form of the result, and do not forbid an error.
    script: ({ protocol }) => ({
      steps: [{ operation: 'tools/list', paginate: false, isPrerequisite: !isStateless(protocol), expect: HAS_TOOLS }],
    }),
  },
  {
    name: 'pagination',
    script: () => ({ steps: followCursors('tools/list') }),
  },
  {
    name: 'tool-schemas',
    script: (context) =>
      checkEveryTool(
        context,
        'a name and an object inputSchema',
        (tool) => textAt(tool, 'name') !== undefined && at(tool, 'inputSchema', 'type') === 'object',
      ),
  },
  {
    name: 'tool-names',
    script: (context) =>
      checkEveryTool(context, 'a unique name of 1 to 128 letters, digits, _, - or .', (tool, uses) => {
        const name = textAt(tool, 'name') ?? '';
        return /^[\w.-]{1,128}$/.test(name) && uses === 1;
      }),
  },
  {
    name: 'invalid-cursor',
    script: (context) =>
      checkRefusal(
        context,
        { operation: 'tools/list', input: { cursor: 'evpack-no-such-cursor' }, expect: { errorCode: INVALID_PARAMS } },
        'tools/list',
      ),
  },
  {
    name: 'unknown-prompt',
    script: (context) =>
      checkRefusal(
        context,
        { operation: 'prompts/get evpack-no-such-prompt', expect: { errorCode: INVALID_PARAMS } },
        'prompts/list',
      ),
  },
  {
    name: 'unknown-resource',
    script: (context) => {
      const expect = { errorCode: isStateless(context.protocol) ? INVALID_PARAMS : RESOURCE_NOT_FOUND };
      return checkRefusal(context, { operation: 'resources/read evpack://no-such-resource', expect }, 'resources/list');
    },
  },
  {
    name: 'structured-output',
    script: structuredOutput,
  },
  {
    name: 'header-annotations',
    script: headerAnnotations,
  },
  {
    name: 'stable-listing',
    script: (context) => {
      const expect = { match: [{ path: `$.result._meta['${META}serverInfo'].name`, exists: true as const }] };
      const step = { operation: 'tools/list', isPrerequisite: true, expect };
      return {
        steps: [step, step],
        examine: ([first, second]) => [
          compareOrder(readListedTools(first).map(quotedName), readListedTools(second).map(quotedName), context),
        ],
      };
    },
  },
];
