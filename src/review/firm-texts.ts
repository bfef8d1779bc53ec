/** The finding texts in a firm's folder, and which of them is for a failure. */
import { isSameTest } from '../engagement/changes.js';
import { findingTextsSchema } from '../formats/generated/schemas.js';
import { isFindingTexts } from '../formats/generated/validators.cjs';
import type { Case, FindingText, RequirementSet } from '../formats/index.js';
import { ALL_CHECKS } from '../judge/checks/index.js';
import { MCP_SET } from '../requirements/built-in-sets.js';
import { listFirmCaseNames, readFirmCases } from '../scope/draft/reuse/firm-cases.js';
import { type PlannedCase, planCase } from '../scope/plan.js';
import type { Engagement } from '../scope/read.js';
import { dangling, listIds, type Mistakes, mistake } from '../scope/rules/mistakes.js';
import { parseYamlFile } from '../yaml/document.js';
import { readYamlFile } from '../yaml/file.js';

type FindFirmText = (definition: PlannedCase) => FindingText | undefined;

const FORMAT = { schema: findingTextsSchema, validator: isFindingTexts };
const NOUNS = { requirements: 'requirement', checks: 'check', cases: 'reusable case' } as const;
const KEYS = Object.keys(NOUNS) as (keyof typeof NOUNS)[];

/** One engagement may have removed a requirement, and the firm's text for it is no mistake. */
const listRequirementNames = (sets: RequirementSet[]): string[] =>
  sets.flatMap(({ id, requirements, changed = [] }) =>
    [...listIds(requirements), ...changed].map((each) => `${id}/${each}`),
  );

function* findMistakes(texts: FindingText[], known: Record<keyof typeof NOUNS, string[]>): Mistakes {
  const seen = new Set<string>();
  for (const [index, text] of texts.entries()) {
    if (KEYS.every((key) => !text[key]?.length))
      yield mistake(
        'missing-key',
        ['findings', index],
        'This text does not say what it is for.',
        'Give it "requirements", "checks" or "cases".',
      );
    for (const key of KEYS) {
      yield* dangling(['findings', index, key], text[key], known[key], NOUNS[key]);
      for (const [position, name] of (text[key] ?? []).entries()) {
        if (seen.has(`${key} ${name}`))
          yield mistake('duplicate-id', ['findings', index, key, position], `${name} has a text already.`, 'Keep one.');
        seen.add(`${key} ${name}`);
      }
    }
  }
}

/** By names such as tenancy/T-01. */
function readReusableCases(folder: string): Map<string, Case> {
  return new Map(
    listFirmCaseNames(folder).flatMap((name) =>
      readFirmCases(folder, name).cases.map((each) => [`${name}/${each.id}`, each] as const),
    ),
  );
}

/** Throws with every mistake in findings.yaml. The more particular text wins: a case's, a requirement's, a check's. */
export function readFirmTexts({ folders: [, folder], sets, scope }: Engagement): FindFirmText {
  const written = folder === undefined ? undefined : readYamlFile(folder, 'findings');
  if (folder === undefined || !written?.text.trim()) return () => undefined;
  const reusable = readReusableCases(folder);
  const known = {
    requirements: listRequirementNames(sets),
    checks: ALL_CHECKS.map(({ name }) => name),
    cases: [...reusable.keys()],
  };
  const { findings: texts = [] } = parseYamlFile(written.file, written.text, FORMAT, ({ findings = [] }) => [
    ...findMistakes(findings, known),
  ]).value;

  // An ID alone says nothing, since every engagement has a C-01.
  const isCopyOf = (definition: PlannedCase, original: Case | undefined): boolean =>
    original !== undefined &&
    !definition.requirement &&
    (original.title === definition.title ||
      (original.id === definition.id &&
        isSameTest(planCase({ identity: definition.identity, ...original }, scope), definition)));
  return (definition) => {
    const { requirement, check = '' } = definition;
    // A built-in check is a requirement of the set `mcp`.
    const name = requirement ? `${requirement.set}/${requirement.id}` : `${MCP_SET}/${check}`;
    return (
      texts.find(({ cases }) => cases?.some((each) => isCopyOf(definition, reusable.get(each)))) ??
      texts.find(({ requirements }) => requirements?.includes(name)) ??
      texts.find(({ checks }) => checks?.includes(check))
    );
  };
}
