/** What each survey sent, on whose authority, and what it found. */
import { joinList, truncate } from '../../common/text.js';
import type { PathConditions, Run } from '../../formats/index.js';
import { countOffer, describeSurveyedSignIn } from '../../survey/wording.js';
import { type Block, code, heading, muted, note, type Text, table } from '../model.js';

/** The notes and the sign-in quote the server, which may say any amount. */
const MAX_LENGTH = 400;

function describeFindings({ endpoint, survey }: PathConditions): Text {
  if (!survey) return [code(endpoint), '\nThe survey was cut short before it had finished with this path.'];
  const { revisions, signIn, identity, notes } = survey;
  const offer = countOffer(survey);
  return [
    code(endpoint),
    `\nRevisions: ${joinList(revisions) || 'none found'}`,
    `\nSign-in: ${truncate(describeSurveyedSignIn(signIn), MAX_LENGTH)}`,
    offer && `\nListed${identity ? ` as ${identity}` : ''}: ${offer}`,
    ...notes.map((text) => muted(`\n${truncate(text, MAX_LENGTH)}`)),
  ];
}

export function surveyBlocks(runs: Run[]): Block[] {
  const surveys = runs.filter(({ kind }) => kind === 'survey');
  if (surveys.length === 0) return [];
  const rows = surveys.flatMap(({ run, conditions: { paths, surveyedUnder } }) =>
    paths.map((path): Text[] => [
      run,
      path.path,
      describeFindings(path),
      surveyedUnder ? `${surveyedUnder.by} (${surveyedUnder.reference})` : '',
    ]),
  );
  return [
    heading(2, 'Surveys'),
    table(['Run', 'Path', 'What it found', 'Authorized by'], [0.5, 0.8, 4.6, 1.6], rows),
    note(
      'A survey opens connections, reads how the server signs in, and lists what it offers. It calls no tool and gives no verdict. Its requests count against the limits, and the pack holds them with the scope as it stood then.',
    ),
  ];
}
