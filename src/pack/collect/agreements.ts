/** The agreements' files. Their hashes are signed, so a file that holds a secret is left out and not redacted. */
import { join } from 'node:path';
import { type AgreedText, type Departure, isUnagreed, listDepartures } from '../../agreement/departures.js';
import { redactTerms } from '../../agreement/standing.js';
import type { Problem } from '../../common/errors.js';
import { joinList } from '../../common/text.js';
import type { Agreement, AgreementEntry, EvidenceIndex, Scope } from '../../formats/index.js';
import { type AgreementPart, listAgreementFiles } from '../../formats/pack-layout.js';
import { redactRecord } from '../../redact/apply/records.js';
import { type Engagement, redactScope, throwRuleTooBroad } from '../../scope/read.js';
import {
  readAgreements,
  readOfferPdf,
  readSignedFile,
  readTermsFile,
  type StoredAgreement,
} from '../../store/agreements.js';
import { readStored } from '../../store/files.js';
import type { StoredRun } from '../../store/runs.js';
import type { NamedContent } from '../output-files.js';
import { scanOwnText, searchAttachment, toDeliveredSecret } from '../secret-scan.js';
import type { CarriedFiles } from './carry-forward.js';

/** An agreement as the report tells it. */
export interface DeliveredAgreement extends AgreementEntry, Pick<Agreement, 'offer' | 'signed' | 'isUnsent'> {
  /** The paths of its files that are in the pack. */
  files: string[];
  /** The terms, redacted. */
  scope: Scope;
}

export interface Agreements {
  agreements: DeliveredAgreement[];
  departures: Departure[];
  /** The files that no earlier delivery had, by their path in the pack. */
  added: NamedContent[];
  problems: Problem[];
}

/** Undefined for a file that must not be delivered. */
function readDeliverable(
  stored: StoredAgreement,
  redactedTerms: string,
  { redactor }: Engagement,
): Record<AgreementPart, Buffer | undefined> {
  const { record, bytes } = stored;
  const isClean = (content: Buffer): boolean => scanOwnText('', content.toString(), redactor).length === 0;
  const terms = readTermsFile(stored);
  const pdf = readOfferPdf(stored);
  const signed = readSignedFile(stored);
  // The words of a PDF are compressed, and they are those of the terms.
  const areTermsClean = terms.toString() === redactedTerms && isClean(terms);
  const isSignedClean =
    signed && (areTermsClean || record.signed?.scanned) && searchAttachment('', signed, redactor).length === 0;
  return {
    record: isClean(bytes) ? bytes : undefined,
    terms: areTermsClean ? terms : undefined,
    pdf: areTermsClean ? pdf : undefined,
    signed: isSignedClean ? signed : undefined,
  };
}

export function collectAgreements(
  engagement: Engagement,
  runs: StoredRun[],
  scope: Scope,
  carried: CarriedFiles,
): Agreements {
  const delivered = new Set(carried.payload.map(({ file }) => file));
  const withdrawn = new Set(carried.withdrawn.map(({ file }) => file));
  const collected: Agreements = { agreements: [], departures: [], added: [], problems: [] };
  for (const stored of readAgreements(engagement.dir)) {
    const { agreement, at, offer, signed, isUnsent } = stored.record;
    const terms = redactTerms(stored, engagement);
    const contents = readDeliverable(stored, terms.text, engagement);
    const files: string[] = [];
    const withheld: AgreementPart[] = [];
    for (const { part, file } of listAgreementFiles(stored.record).filter(({ file }) => !withdrawn.has(file))) {
      const content = contents[part];
      if (content || delivered.has(file)) files.push(file);
      else withheld.push(part);
      if (content && !delivered.has(file)) collected.added.push({ name: file, content });
      if (!content && delivered.has(file)) collected.problems.push(toDeliveredSecret(file));
    }
    const { by, reference } = redactRecord(stored.record, engagement.redactor);
    const entry = { agreement, sha256: stored.sha256, at, by, reference, terms: offer.terms };
    collected.agreements.push({
      ...entry,
      withheld: withheld.length ? withheld : undefined,
      offer,
      signed,
      isUnsent,
      files,
      scope: terms.scope,
    });
  }
  const agreed = collected.agreements.map((each): AgreedText => ({ ...each, sets: each.offer.sets }));
  const underAgreement = runs.filter(({ record }) => record.agreementHash !== undefined);
  const withScopes = underAgreement.map((run) => ({ record: run.record, scope: redactRunScope(run, engagement) }));
  return { ...collected, departures: listDepartures(agreed, withScopes, scope) };
}

/** As it is delivered: today's rules may remove more than those of the run. */
function redactRunScope(run: StoredRun, engagement: Engagement): Scope {
  const text = readStored(join(run.folder, 'scope.yaml')).toString();
  return (redactScope(engagement, text) ?? throwRuleTooBroad()).scope;
}

/** The files for one row of the table of outputs. */
export function selectAgreementFiles({ added }: Agreements, path: string): NamedContent[] {
  return added
    .filter(({ name }) => name.startsWith(path))
    .map((file) => ({ ...file, name: file.name.slice(path.length) }));
}

/** What the index says of them. */
export function describeAgreements({
  agreements,
  departures,
}: Agreements): Pick<EvidenceIndex, 'agreements' | 'departures'> {
  const keys = departures.map(({ agreement, key, withinTerms }) => ({
    agreement,
    key,
    withinTerms: withinTerms || undefined,
  }));
  const distinct = [...new Map(keys.map((each) => [JSON.stringify(each), each])).values()];
  return {
    agreements: agreements.length
      ? agreements.map(({ agreement, sha256, at, by, reference, terms, withheld }) => ({
          agreement,
          sha256,
          at,
          by,
          reference,
          terms,
          withheld,
        }))
      : undefined,
    departures: distinct.length ? distinct : undefined,
  };
}

export function listAgreementPackWarnings({ agreements, departures }: Agreements): string[] {
  const undone = departures.filter((departure) => !departure.isDelivered && isUnagreed(departure));
  return [
    ...undone.map(
      ({ runs, key }) => `In run ${joinList(runs)}, ${key} departed from the agreement, and the report says so.`,
    ),
    ...agreements.flatMap(({ agreement, withheld }) =>
      withheld
        ? `Files of agreement ${agreement} are left out (${joinList(withheld)}), since they hold something that has to be redacted. The pack gives their hashes.`
        : [],
    ),
  ];
}
