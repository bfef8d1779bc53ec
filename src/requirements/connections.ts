/** Before 2026-07-28 some rules hold for each connection. A capture does not name its connection, so it is inferred. */
import type { RawCapture } from '../formats/index.js';
import { at, type Json, stringifyJson } from '../json/exact.js';
import { readSessionId } from '../protocol/headers.js';
import { hasSent, readSent } from './server-messages.js';

function findSession(capture: RawCapture): string | undefined {
  const { transport, request } = capture;
  if (transport === 'sse') return request.method === 'POST' ? request.url : undefined;
  return readSessionId(capture);
}

const isInitialize = (capture: RawCapture): boolean => hasSent(capture, 'initialize');
const readDeclared = (opening: RawCapture): Json => at(readSent(opening)[0], 'params', 'capabilities') ?? {};
const nameAttempt = (capture: RawCapture): string => `${capture.case} ${capture.attempt}`;

/**
 * Exchanges with the same label are on one connection. One connection may get several labels, which can hide a fault
 * but never makes one up. Without a session, a connection is known by its requests' IDs, which count up from 1.
 */
export function labelConnections(traffic: RawCapture[]): Map<RawCapture, string> {
  // With connections of several kinds open at once, the next ID could be the next of either.
  const kinds = new Set(traffic.filter(isInitialize).map((each) => stringifyJson([each.identity, readDeclared(each)])));
  const labels = new Map<RawCapture, string>();
  let last: { id: number; label: string; attempt: string } | undefined;
  for (const capture of traffic) {
    const id = readSent(capture)[0]?.id;
    const attempt = nameAttempt(capture);
    let label = last?.attempt === attempt && capture.role !== 'closing' ? last.label : capture.id;
    if (typeof id === 'number') {
      const continues = last?.id === id - 1 && (kinds.size <= 1 || last.attempt === attempt);
      label = last && continues ? last.label : capture.id;
      last = { id, label, attempt };
    }
    labels.set(capture, findSession(capture) ?? label);
  }
  return labels;
}

/** What the client had declared on the exchange's connection. There are several if it could be one of several. */
export function listDeclaredCapabilities(capture: RawCapture, traffic: RawCapture[]): Json[] {
  const session = findSession(capture);
  const openings = traffic
    .slice(0, traffic.indexOf(capture) + 1)
    .filter((each) => isInitialize(each) && each.identity === capture.identity)
    .filter((each) => session === undefined || findSession(each) === session);
  const own = openings.findLast((each) => nameAttempt(each) === nameAttempt(capture));
  return (own ? [own] : openings).map(readDeclared);
}
