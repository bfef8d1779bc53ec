/** Holds what a client was seen to do with a tool against what its requirement set predicted. */
import type { ClientChange, ToolView } from '../formats/index.js';
import { toJsonPath } from '../json/place.js';
import type { Preset } from '../presets/preset.js';
import type { ResolvedRequirement } from '../requirements/resolve.js';

/** A requirement of the client's set that found something. */
export interface Prediction {
  requirement: Pick<ResolvedRequirement, 'id' | 'effect' | 'cause' | 'level' | 'doubt' | 'test'>;
  /** The tools that it names. None if it is about the server as a whole. */
  subjects: string[];
}

/** The views whose requirements are about a call, and so say nothing of how a tool is offered. */
const VIEWS_ABOUT_CALLS = ['tool-results', 'sdk-tool-results', 'tool-outputs', 'named-tool-call', 'answered-requests'];
const NAME_CAUSES = ['tool-name-length', 'tool-name-characters'];

export const isAboutCall = ({ requirement }: Prediction): boolean =>
  VIEWS_ABOUT_CALLS.includes(requirement.test.of ?? '');

/** A change that the client makes whatever the server does, and that a set therefore has no rule on. */
export function isRoutine({ path }: ClientChange, { agent }: Preset): boolean {
  const added = agent?.addedProperty && toJsonPath(['inputSchema', 'properties', agent.addedProperty]);
  return path === added || path === toJsonPath(['inputSchema', '$schema']);
}

/** `all` are the views of every tool. */
export function differsFromPrediction(
  view: ToolView,
  all: ToolView[],
  predictions: Prediction[],
  preset: Preset,
): boolean {
  const onListing = predictions.filter((each) => !isAboutCall(each));
  const own = onListing.filter(({ subjects }) => subjects.includes(view.tool)).map(({ requirement }) => requirement);
  const isDropped = own.some(({ effect }) => effect === 'dropped');
  // A client that refuses one tool refuses the whole listing.
  if (view.state === 'missing')
    return (
      !isDropped &&
      !onListing.some(({ requirement: { effect, level } }) => effect === 'refused' && level === 'required')
    );
  // Of tools whose names clash, one is kept.
  const isClashSettled = onListing.some(
    ({ requirement: { cause }, subjects }) =>
      cause === 'duplicate-tool-names' &&
      subjects.includes(view.tool) &&
      all.some(({ tool, state }) => state === 'missing' && subjects.includes(tool)),
  );
  if (isDropped && !isClashSettled) return true;
  // A refusal may come only with the call, or from the model's own service.
  if (view.calls && own.some(({ effect, doubt }) => effect === 'refused' && !doubt)) return true;

  const altering = own.filter(({ effect }) => effect === 'cut' || effect === 'rewritten');
  const changes = view.changes.filter((change) => !isRoutine(change, preset));
  const predictsNameChange = altering.some(({ cause }) => NAME_CAUSES.includes(cause));
  const predictsOtherChange = altering.some(({ cause }) => !NAME_CAUSES.includes(cause));
  const hasNameChange = changes.some(({ path }) => path === '$.name');
  const hasOtherChange = changes.some(({ path }) => path !== '$.name');
  return predictsNameChange !== hasNameChange || predictsOtherChange !== hasOtherChange;
}
