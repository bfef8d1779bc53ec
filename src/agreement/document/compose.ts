/** The scope as a short document for the customer to sign. It uses the report's model, and so has the report's look. */
import { toUtcDay } from '../../common/dates.js';
import type { Scope } from '../../formats/index.js';
import { hasPlaceholder } from '../../formats/placeholders.js';
import { stringifyJson } from '../../json/exact.js';
import { type Block, bold, code, type Document, facts, heading, muted, paragraph, table } from '../../report/model.js';
import { buildOperationsClause, buildTargetClause } from './access.js';
import { buildCasesClause } from './cases.js';
import { buildChangesClause, buildDeliveryClause, buildLimitsClause, buildStopsClause } from './conditions.js';
import { type Clause, leadIn, type OfferFacts } from './facts.js';

/** With the hash after it, this names the text in the PDF's metadata. */
export const TERMS_URN = 'urn:evpack:terms:';

function buildPurposeClause({ customer, consultant, decision, authorization }: Scope): Clause {
  // Several questions stand one to a line.
  const questions = decision?.trim().split(/(?<=\?)\s*\n\s*/) ?? [];
  const question: Block[] = [
    leadIn(`The report is to answer ${questions.length > 1 ? 'these questions' : 'this question'}:`),
    { kind: 'callout', blocks: questions.map((text) => paragraph(bold(text))) },
  ];
  return {
    title: 'Purpose',
    blocks: [
      paragraph(
        `${customer} (the customer) permits ${consultant} (the consultant) to test the server named below, within the terms of this document. The permission is given by ${authorization.by}, under ${authorization.reference}.`,
      ),
      ...(questions.length ? question : []),
      paragraph(
        "The results hold for the agreed cases, at the time and version tested. The report is not a score, a certificate, a security assurance or anyone's approval. This document does not settle fees, liability or confidentiality, and changes no contract that does.",
      ),
    ],
  };
}

function buildSignatureClause({ terms, hash }: OfferFacts): Clause {
  const redacted = hasPlaceholder(stringifyJson(terms))
    ? ' A word such as [REDACTED-1] stands for a value that is kept out of every document.'
    : '';
  const rows = [
    ['Name', '\n '],
    ['Position', '\n '],
    ['Date', '\n '],
    ['Signature', '\n\n\n '],
  ];
  return {
    title: 'Signatures',
    blocks: [
      paragraph(
        `The terms file, terms.json, comes with this document and is part of it. It gives in full what this document shortens.${redacted} Its SHA-256 hash identifies what is agreed, and the report will quote it:`,
      ),
      { kind: 'code', text: hash },
      paragraph(
        'By signing, both parties agree to these terms, and the customer confirms that it is entitled to permit this testing at every address named here.',
      ),
      table(
        ['Signatory', `For the customer\n${terms.customer}`, `For the consultant\n${terms.consultant}`],
        [0.9, 2.8, 2.8],
        rows.map(([label = '', room = '']) => [muted(label), room, room]),
      ),
    ],
  };
}

export function composeAgreement(offer: OfferFacts): Document {
  const { terms, hash, date, theme, details, marking } = offer;
  const { target, authorization } = terms;
  const clauses = [
    buildPurposeClause(terms),
    buildTargetClause(terms),
    buildOperationsClause(terms),
    buildCasesClause(offer),
    buildLimitsClause(terms),
    buildStopsClause(terms),
    buildDeliveryClause(terms),
    buildChangesClause(offer),
    buildSignatureClause(offer),
  ];
  const parts = clauses.map(({ title, blocks }, index) => [heading(2, `${index + 1}. ${title}`), ...blocks]);
  return {
    theme,
    kind: 'Agreement to test an MCP server',
    title: terms.title,
    subtitle: `${target.name}${target.version === undefined ? '' : `, version ${target.version}`}`,
    author: terms.consultant,
    identifier: TERMS_URN + hash,
    reference: `${terms.id}  ·  Terms ${hash.slice(0, 12)}  ·  ${toUtcDay(date)}`,
    stamp: terms.simulated ? 'SIMULATION' : '',
    marking,
    isDraft: false,
    date,
    cover: [
      facts([
        ['Customer', terms.customer],
        ['Consultant', [terms.consultant, details ? muted(`\n${details.trim()}`) : '']],
        ['Engagement', `${terms.id}, under ${authorization.reference}`],
        ['Testing', `${authorization.from} to ${authorization.until}, in the ${target.environment} environment`],
        ['Written on', toUtcDay(date)],
        ['Hash of the terms', code(hash)],
      ]),
      ...(terms.simulated
        ? [paragraph(bold('This is a simulation. The parties are fictional, and nobody is to sign it.'))]
        : []),
    ],
    // The signatures have to stand on the page that has the hash.
    body: [...parts.slice(0, -1).flat(), { kind: 'group', blocks: parts.at(-1) ?? [], keepWhole: true }],
  };
}
