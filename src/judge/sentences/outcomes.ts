/** Sentences about how a request ended. */
import { joinList } from '../../common/text.js';
import type { Outcome } from '../../formats/index.js';
import type { Sentence } from './sentence.js';

export interface Ending {
  outcome?: Outcome;
  status?: number | string;
  code?: string;
  /** The message of an error, or the first text of a tool error. */
  message?: string;
}

const NOUNS: Record<Outcome, string> = {
  result: 'a result',
  'tool-error': 'a tool error',
  'protocol-error': 'a JSON-RPC error',
  'http-error': 'an HTTP error',
  'input-required': 'a request for more input',
};

/** It follows "got". The server's own words come last, since a long text is cut at its end. */
export function describeEnding({ outcome = 'result', status, code, message }: Ending): string {
  const parts = [status !== undefined && `HTTP ${status}`, code !== undefined && `the JSON-RPC error ${code}`];
  const ending = parts.filter(Boolean).join(' with ') || NOUNS[outcome];
  return message === undefined ? ending : `${ending}, which said "${message.replace(/\s+/g, ' ')}"`;
}

interface OutcomeFacts {
  isToolCall: boolean;
  accepted: Outcome[];
  outcome?: Outcome;
  /** As `describeEnding` gives it. */
  ending: string;
  /** It is of an accepted kind, but about something else, such as a crash. */
  isBesideThePoint?: boolean;
}

export function buildOutcomeSentence({
  isToolCall,
  accepted,
  outcome,
  ending,
  isBesideThePoint,
}: OutcomeFacts): Sentence {
  const refusals = accepted.filter((each) => each.endsWith('-error')).map((each) => NOUNS[each]);
  const hasSucceeded = outcome === 'result';
  const manner = `with ${joinList(refusals, 'or')}${isBesideThePoint ? ' about the request itself' : ''}`;
  const demands = [
    ...(accepted.includes('result') ? ['succeeded'] : []),
    ...(accepted.includes('input-required') ? [`got ${NOUNS['input-required']}`] : []),
    ...(refusals.length ? [hasSucceeded ? 'been refused' : `been refused ${manner}`] : []),
  ];
  return {
    should: `The ${isToolCall ? 'call' : 'request'} should have ${joinList(demands, 'or')}`,
    instead: hasSucceeded ? 'it succeeded' : `it got ${ending}`,
  };
}
