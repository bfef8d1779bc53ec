import { renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { EvpackError, messageOf, type Problem } from '../errors.js';
import type { Receipt, Status } from '../formats/index.js';
import { danglingMentions, wordingWarnings } from '../review/prose.js';
import { openReview, type ReviewFile, referenceProblems } from '../review/read.js';
import { readinessProblems } from '../review/readiness.js';
import { alterations } from '../run/retest-terms.js';
import { type Engagement, openEngagement } from '../scope/read.js';
import { type Environment, missingSecrets } from '../scope/secrets.js';
import { placeholdersIn, scopeWarnings } from '../scope/warnings.js';
import { deliveryFolder } from '../store/deliveries.js';
import { hashOf, makePrivateFolder, toJsonText, writePrivate } from '../store/files.js';
import { recallFingerprints } from '../store/fingerprints.js';
import { deliveredScope, type History, withHistory } from '../store/history.js';
import { countsOf, ledgerOf, type Standing } from '../store/ledger.js';
import { damageIn } from '../store/runs.js';
import { SIGNATURE, TAG_MANIFEST } from '../verify/core/source.js';
import { hashFile } from '../verify/sources.js';
import { counted, listed, serial, visible } from '../words.js';
import { type Assembled, assemble } from './assemble.js';
import { bagFile, writeZip } from './bag.js';
import { carry, openDelivered } from './carried.js';
import { REPORT_TEXT } from './scan.js';
import { sshSignature } from './signing.js';

export interface PackOptions {
  /** Builds into DIR/draft whatever the problems. It starts no clock. */
  draft?: boolean;
  /** An SSH key file to sign the tag manifest with. The public half will do if an agent holds the key. */
  signKey?: string;
  /** Where the secrets to scan for are read from. The default is process.env. */
  env?: Environment;
}

export interface PackReport {
  /** Such as "001". For a draft, the number that the delivery would get. */
  delivery: string;
  draft: boolean;
  /** Absolute paths. */
  pdf: string;
  html: string;
  zip: string;
  /** Of the ZIP. */
  sha256: string;
  counts: Record<Status, number>;
  /** The last day (UTC) of the re-test window. */
  retestUntil: string;
  /** How often each rule removed something from the captures. */
  redactions: { rule: string; count: number }[];
  /** For a draft, what would hold up the delivery. */
  problems: Problem[];
  warnings: string[];
}

function warningsFor(
  engagement: Engagement,
  { runs, deliveries, recovered }: History,
  reviewFile: ReviewFile,
  ledger: Standing[],
): string[] {
  const stale = [
    ...new Set(
      ledger.filter(({ changed, moved }) => changed === 'stale' || moved).map(({ definition }) => definition.id),
    ),
  ];
  const last = deliveries.at(-1)?.index;
  const warnings = [
    recovered && `Run ${recovered} had been cut short, and is now sealed as interrupted.`,
    !reviewFile.review.decision && 'The review has no decision, and the report says so.',
    stale.length > 0 &&
      `The definition, path or identity of ${listed(stale)} changed after the last run, and the report says so.`,
    last?.runs.length === runs.length && `No run has been made since delivery ${last.delivery}.`,
    ...missingSecrets(engagement, false).map(
      (missing) => `${missing} The pack could be scanned for its value only if a run fingerprinted it.`,
    ),
    ...scopeWarnings(engagement.scope),
    ...wordingWarnings(reviewFile, engagement.scope.title),
  ];
  return warnings.filter((warning) => typeof warning === 'string');
}

function removalSummary({ removals }: Assembled): { totals: PackReport['redactions']; text: string } {
  const totals = new Map<string, number>();
  const lines = removals.flatMap(({ id, redactions }) =>
    redactions.map(({ rule, place, placeholder, count }) => {
      totals.set(rule, (totals.get(rule) ?? 0) + count);
      return `${id}  ${placeholder}  ${rule}  ${visible(place)}${count > 1 ? `  (${count} times)` : ''}\n`;
    }),
  );
  return {
    totals: [...totals].map(([rule, count]) => ({ rule, count })),
    text: lines.join('') || 'Nothing was removed.\n',
  };
}

/** The folder appears whole, by one rename, or not at all. */
async function publish(folder: string, assembled: Assembled, extras: Record<string, string>): Promise<Receipt> {
  const { name, index, files, pdf, html } = assembled;
  const part = `${folder}.part`;
  rmSync(part, { recursive: true, force: true });
  try {
    makePrivateFolder(part);
    const zip = join(part, `${name}.zip`);
    await writeZip(zip, name, files, new Date(index.deliveredAt));
    const receipt: Receipt = {
      format: 1,
      delivery: index.delivery,
      deliveredAt: index.deliveredAt,
      zip: { file: `${name}.zip`, size: statSync(zip).size, sha256: await hashFile(zip) },
      pdf: hashOf(`${name}.pdf`, pdf),
    };
    const contents = {
      [receipt.pdf.file]: pdf,
      [`${name}.html`]: html,
      'index.json': toJsonText(index),
      'receipt.json': toJsonText(receipt),
      ...extras,
    };
    for (const [file, content] of Object.entries(contents)) writePrivate(join(part, file), content);
    if (index.draft) rmSync(folder, { recursive: true, force: true });
    renameSync(part, folder);
    return receipt;
  } finally {
    rmSync(part, { recursive: true, force: true });
  }
}

/** Those that show before anything is assembled. */
function problemsBefore(
  engagement: Engagement,
  { runs, deliveries }: History,
  reviewFile: ReviewFile,
  ledger: Standing[],
): Problem[] {
  const { dir, scope } = engagement;
  const last = deliveries.at(-1);
  return [
    ...(runs.length
      ? []
      : [{ code: 'nothing-run', message: 'Nothing has been run.', remedy: 'Use "evpack run" first.' }]),
    ...referenceProblems(reviewFile, engagement, ledger),
    ...danglingMentions(dir, reviewFile, runs),
    ...readinessProblems(reviewFile, runs.length ? ledger : [], last?.index),
    ...(last ? alterations(deliveredScope(last), scope) : []),
    ...missingSecrets(engagement, true).map((message) => ({
      code: 'secret-missing',
      message,
      remedy: 'Supply it: a rule of the scope redacts its value.',
    })),
    ...placeholdersIn(scope).map((key) => ({
      code: 'placeholder',
      message: `The scope still says TODO in ${key}.`,
      remedy: 'Fill it in.',
    })),
  ].map((problem) => ({ ...problem, message: engagement.redactor.text(problem.message) }));
}

async function packNext(
  engagement: Engagement,
  history: History,
  { draft = false, signKey }: PackOptions,
): Promise<PackReport> {
  const { dir, scope } = engagement;
  const ledger = ledgerOf(scope, history.runs);
  recallFingerprints(dir, history.runs, engagement.redactor);
  const reviewFile = openReview(dir);
  const stored = history.deliveries.at(-1);
  const delivery = serial(history.deliveries.length + 1);
  const last = stored && { stored, pack: await openDelivered(stored) };
  try {
    const carried = await carry(last, history.deliveries, reviewFile, delivery);
    const problems = [...problemsBefore(engagement, history, reviewFile, ledger), ...carried.problems];
    const occasion = { delivery, deliveredAt: new Date().toISOString(), draft };
    const assembled = await assemble(engagement, history, reviewFile, carried, occasion).catch((error: unknown) => {
      const damage = error instanceof EvpackError && error.code === 'damaged-record' ? damageIn(history.runs) : [];
      throw damage.length ? new EvpackError('damaged-record', messageOf(error), [...damage, ...problems]) : error;
    });
    problems.push(...assembled.problems);
    if (problems.length && !draft) {
      throw new EvpackError(
        'not-deliverable',
        `Nothing was delivered: ${counted(problems.length, 'problem')}. --draft builds regardless.`,
        problems,
      );
    }
    const tagManifest = assembled.files.find(({ file }) => file === TAG_MANIFEST);
    if (signKey !== undefined && tagManifest)
      assembled.files.push(bagFile(SIGNATURE, sshSignature(await tagManifest.load(), signKey)));
    const { totals, text } = removalSummary(assembled);
    const folder = draft ? join(dir, 'draft') : deliveryFolder(dir, delivery);
    const extras: Record<string, string> = draft
      ? { 'redactions.txt': text }
      : { 'scope.yaml': assembled.scopeText, [REPORT_TEXT]: assembled.reportText };
    const { pdf, zip } = await publish(folder, assembled, extras);
    return {
      delivery,
      draft,
      pdf: join(folder, pdf.file),
      html: join(folder, `${assembled.name}.html`),
      zip: join(folder, zip.file),
      sha256: zip.sha256,
      counts: countsOf(assembled.index.results),
      retestUntil: assembled.index.retestUntil,
      redactions: totals,
      problems,
      warnings: warningsFor(engagement, history, reviewFile, ledger),
    };
  } finally {
    last?.pack.close();
  }
}

/** Checks, renders and seals the next delivery. Throws `not-deliverable` with every problem, and then writes nothing. */
export async function pack(dir: string, options: PackOptions = {}): Promise<PackReport> {
  const engagement = openEngagement(dir, options.env);
  return withHistory(engagement.dir, (history) => packNext(engagement, history, options));
}
