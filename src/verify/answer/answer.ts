/** A verification in words. The command and the page both draw this, so they cannot say different things. */
import { groupBy } from '../../common/group-by.js';
import { joinList, pluralize } from '../../common/text.js';
import { resultKey } from '../../formats/ids.js';
import type { NotRecomputable, PackCheck, PackProblem, Verification } from '../core/report.js';
import { type AnswerSection, buildSections, type Hints } from './sections.js';

export interface Answer {
  /** `slip`: nothing was found against the pack, but something that was given with it, or in its place, is wrong. */
  state: 'good' | 'slip' | 'bad';
  headline: string;
  /** By remedy, so that a hundred changed files get the same advice once. */
  problemGroups: { remedy: string; problems: PackProblem[] }[];
  sections: AnswerSection[];
  notes: string[];
}

const CAUSES: Record<NotRecomputable['cause'], string> = {
  redacted: 'redaction removed what it rests on',
  withdrawn: 'a file that it rests on was withdrawn',
  interrupted: 'the run was cut short before it was judged',
  'too-slow': 'judging it takes too long',
};

const SLIPS: Record<string, string> = {
  'pdf-mismatch': 'the PDF is not its report',
  'sha256-mismatch': 'the given hash is for another file',
  'not-a-successor': 'it could not be compared with the other pack',
  'previous-damaged': 'the earlier pack could not be used',
  'foreign-signature': 'the key could not be read',
  'missing-signature': 'the key could not be read',
};

const DOUBTS: Record<string, string> = {
  'sha256-mismatch': 'its hash is not the one that you were given',
  'not-a-successor': 'another pack has the same delivery number',
  'foreign-signature': 'the key that signed it is not allowed',
  'missing-signature': 'it is not signed',
  'unsupported-signature': 'its signature could not be checked',
};

const listClauses = (problems: PackProblem[], clauses: Record<string, string>): string =>
  joinList([...new Set(problems.flatMap(({ code }) => clauses[code] ?? []))]);

function formatPass({ files, verdicts }: Verification): string {
  const count = verdicts?.notRecomputable.length ?? 0;
  const but = count ? `, but ${pluralize(count, 'verdict')} could not be judged again` : '';
  return `The pack verifies${but}. All ${files} files match their hashes. None is missing or added.`;
}

function conclude(verification: Verification): Pick<Answer, 'state' | 'headline'> {
  const { ok, problems, summary } = verification;
  if (ok) return { state: 'good', headline: formatPass(verification) };
  if (problems.some(({ concerns }) => concerns === 'pack'))
    return { state: 'bad', headline: `The pack does not verify: ${pluralize(problems.length, 'problem')}.` };
  const doubts = problems.filter(({ concerns }) => concerns === 'origin');
  if (doubts.length)
    return { state: 'bad', headline: `The pack is not shown to be the consultant's: ${listClauses(doubts, DOUBTS)}.` };
  if (summary) return { state: 'slip', headline: `The pack is intact, but ${listClauses(problems, SLIPS)}.` };
  return { state: 'slip', headline: 'That is not an evidence pack, so nothing was checked.' };
}

function listNotes({ notes, verdicts }: Verification): string[] {
  const verdictNotes = (verdicts?.notRecomputable ?? []).map(
    (each) =>
      `Not recomputable: the ${each.status} of ${resultKey(each)} in run ${each.run}, since ${CAUSES[each.cause]}.`,
  );
  return [...verdictNotes, ...notes];
}

/** `sha256` is the ZIP's, and absent for a folder. */
export function buildAnswer(verification: Verification, sha256: string | undefined, hints: Hints): Answer {
  const conclusion = conclude(verification);
  const groups = groupBy(verification.problems, ({ remedy }) => remedy);
  return {
    ...conclusion,
    problemGroups: [...groups].map(([remedy, problems]) => ({ remedy, problems })),
    sections: buildSections(verification, sha256, hints),
    notes: listNotes(verification),
  };
}

/** The file to name before a problem's message. Naming one of the pack's for a slip would seem to blame it. */
export function findProblemPlace({ code, file, concerns }: PackProblem): string | undefined {
  return file !== '.' && (concerns === 'pack' || code === 'previous-damaged') ? file : undefined;
}

/** Nothing for a check that was skipped or failed, since it shows nothing. */
export function explainCheck({ outcome, shows, doesNotShow }: PackCheck): string[] {
  return outcome === 'passed' || outcome === 'partial' ? [`Shows ${shows}.`, `Does not show ${doesNotShow}.`] : [];
}

/** The consultant's own texts may have several lines. */
export const splitLines = (text = ''): string[] => text.split(/\r?\n/).filter(Boolean);
