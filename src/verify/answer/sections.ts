/** What the customer wants to know of a pack: which one it is, whose it is, what it says, and what has changed. */
import { capitalize, pluralize } from '../../common/text.js';
import { DECISION_LABELS } from '../../engagement/decisions.js';
import { labelFindingState } from '../../engagement/finding-state-labels.js';
import { findCheck } from '../core/checklist.js';
import type { CheckName, FindingSummary, PackSummary, Verification } from '../core/report.js';

export type Tone = 'good' | 'open' | 'bad';

export interface AnswerLine {
  label: string;
  text: string;
  /** It colours the label. */
  tone?: Tone;
  /** A hash or a fingerprint, to compare by eye. */
  value?: string;
  detail?: string;
}

export interface AnswerSection {
  name: 'delivery' | 'origin' | 'decisions' | 'counts' | 'findings' | 'changes';
  title: string;
  lead?: string;
  lines: AnswerLine[];
}

/** How to give what is missing, which is by a flag for the command and by dropping it for the page. */
export type Hints = Record<'note' | 'key' | 'previous', string>;

const DECISION_TONES = { ready: 'good', conditional: 'open', 'not-ready': 'bad' } as const;
const PRIORITY_TONES: Record<string, Tone> = { critical: 'bad', high: 'bad', medium: 'open' };
const STATUS_TONES: Record<string, Tone> = { PASS: 'good', FAIL: 'bad', BLOCKED: 'open', UNKNOWN: 'open' };

const hasPassed = (verification: Verification, check: CheckName): boolean =>
  findCheck(verification, check)?.outcome === 'passed';

/** Only a pack with an agreement or an approval has the check. */
function describeRecorded(verification: Verification, check: CheckName, label: string): AnswerLine | undefined {
  const { detail, outcome, doesNotShow } = findCheck(verification, check) ?? {};
  if (!detail) return undefined;
  const limit = `This is the consultant's record, and does not show ${doesNotShow}.`;
  return { label, text: detail, detail: limit, tone: outcome === 'passed' ? undefined : 'open' };
}

function describeDelivery(verification: Verification, summary: PackSummary): AnswerSection {
  const { engagement, title, customer, consultant, delivery, deliveredAt, draft, simulated, reissue } = summary;
  const lines: (AnswerLine | false | undefined)[] = [
    simulated && { label: 'Simulation', text: 'This pack is marked as simulated.', tone: 'open' },
    draft && { label: 'Draft', text: 'This is a draft, and not a delivery.', tone: 'open' },
    { label: 'Engagement', text: title ? `${title} (${engagement})` : engagement },
    { label: 'Delivery', text: `${delivery}, dated ${deliveredAt.slice(0, 10)}` },
    reissue && { label: 'Replaces', text: `Delivery ${reissue.replaces}`, detail: reissue.reason },
    customer !== undefined && { label: 'For', text: customer },
    consultant !== undefined && { label: 'From', text: consultant },
    describeRecorded(verification, 'agreement', 'Scope'),
    describeRecorded(verification, 'approvals', 'Second reading'),
  ];
  return { name: 'delivery', title: 'What this is', lines: lines.flatMap((line) => line || []) };
}

function describeHash(verification: Verification, value: string | undefined, hints: Hints): AnswerLine {
  if (value === undefined) return { label: 'No hash', text: 'A folder has none to compare with the handover note.' };
  if (hasPassed(verification, 'sha256'))
    return { label: 'Hash matches', tone: 'good', text: "The ZIP's SHA-256 is the one that you were given.", value };
  if (verification.problems.some(({ code, concerns }) => code === 'sha256-mismatch' && concerns === 'origin'))
    return { label: 'Hash differs', tone: 'bad', text: "The ZIP's SHA-256 is not the one that you were given.", value };
  const text = 'This SHA-256 has not been held against a handover note.';
  return {
    label: 'Hash not compared',
    tone: 'open',
    text: verification.summary ? `${text} ${hints.note}` : text,
    value,
  };
}

function describeSigner({ signature }: Verification, hints: Hints): AnswerLine {
  const value = signature?.fingerprint;
  if (value === undefined) return { label: 'Not signed', text: 'The pack has no signature.' };
  if (signature?.state === 'signer-allowed')
    return { label: 'Signer checked', tone: 'good', text: `Signed by ${signature.principals}.`, value };
  const text = `The signature fits, but nothing here shows whose key this is. ${hints.key}`;
  return { label: 'Signer not checked', tone: 'open', text, value };
}

function describeOrigin(verification: Verification, sha256: string | undefined, hints: Hints): AnswerSection {
  const { summary, signature } = verification;
  const isShown = hasPassed(verification, 'sha256') || signature?.state === 'signer-allowed';
  const proof = signature?.fingerprint ? "the ZIP's SHA-256 or the key's fingerprint" : "the ZIP's SHA-256";
  const lead = isShown
    ? 'This holds if what you compared it with came from the consultant by another route than the pack.'
    : `A whole pack can be rewritten, so compare ${proof} with one received from the consultant by another route.`;
  const hash = describeHash(verification, sha256, hints);
  // A signature can fit the manifests of a pack whose files do not, and would then seem to vouch for them.
  if (!summary) return { name: 'origin', title: 'The file that was checked', lines: [hash] };
  return { name: 'origin', title: 'Who it comes from', lead, lines: [hash, describeSigner(verification, hints)] };
}

function describeDecisions({ decisions }: PackSummary): AnswerSection {
  const lines = decisions.map(({ question, outcome, text, cases }) => ({
    label: DECISION_LABELS[outcome],
    tone: DECISION_TONES[outcome],
    text: question ?? 'The decision',
    detail: cases ? `${text.trim()}\nRests on ${cases.join(', ')}.` : text.trim(),
  }));
  const lead = lines.length
    ? 'These, the results and the findings are as the records give them. The PDF should say the same.'
    : 'The consultant has recorded no decision.';
  return { name: 'decisions', title: lines.length === 1 ? 'Decision' : 'Decisions', lead, lines };
}

function describeCounts({ counts }: PackSummary): AnswerSection {
  const entries = Object.entries(counts);
  const total = entries.reduce((sum, [, count]) => sum + count, 0);
  return {
    name: 'counts',
    title: 'Results',
    lead: `${pluralize(total, 'result')}: one for each case on each of its paths.`,
    lines: entries.map(([label, count]) => ({ label, text: String(count), tone: STATUS_TONES[label] })),
  };
}

function describeFinding({ id, title, priority, state, resolvedAs, closed }: FindingSummary): AnswerLine {
  return {
    label: capitalize(priority ?? 'no priority'),
    tone: priority && !closed ? PRIORITY_TONES[priority] : undefined,
    text: `${id}: ${title ?? 'not yet written'}`,
    detail: state && labelFindingState(state, resolvedAs),
  };
}

function describeFindings({ findings }: PackSummary): AnswerSection {
  const lead = findings.length ? undefined : 'There are no findings.';
  return { name: 'findings', title: 'Findings', lead, lines: findings.map(describeFinding) };
}

function describeChanges(verification: Verification, { delivery }: PackSummary, hints: Hints): AnswerSection[] {
  const { changes } = verification;
  const section = { name: 'changes', title: 'What changed since the earlier delivery' } as const;
  if (!hasPassed(verification, 'previous'))
    return Number(delivery) > 1 ? [{ ...section, lead: `Not compared. ${hints.previous}`, lines: [] }] : [];
  if (!changes) return [{ ...section, lead: 'It cannot be said, since a record that shows it is missing.', lines: [] }];
  const lines = changes.map(
    ({ action, softens, message }): AnswerLine =>
      softens ? { label: 'Softened', tone: 'open', text: message } : { label: capitalize(action), text: message },
  );
  return [{ ...section, lead: lines.length ? undefined : 'No result, decision or finding differs.', lines }];
}

export function buildSections(verification: Verification, sha256: string | undefined, hints: Hints): AnswerSection[] {
  const { summary } = verification;
  const origin = describeOrigin(verification, sha256, hints);
  if (!summary) return sha256 === undefined ? [] : [origin];
  return [
    describeDelivery(verification, summary),
    origin,
    describeDecisions(summary),
    describeCounts(summary),
    describeFindings(summary),
    ...describeChanges(verification, summary, hints),
  ];
}
