/** What a run would send for a case. */
import { mayRegister } from '../client/sign-in/oauth-rules.js';
import type { Path, Scope } from '../formats/index.js';
import { stringifyJson } from '../json/exact.js';
import { buildScript, isBuiltIn, isScripted, listCaseSteps, signsInItself } from '../judge/cases.js';
import type { Script, ScriptStep } from '../judge/script.js';
import { findPreset, hasScriptedModel, isHeadless } from '../presets/index.js';
import { type Preset, SCRIPTED_MODEL } from '../presets/preset.js';
import { toCall } from '../protocol/requests.js';
import { formatCommand } from '../run/conditions.js';
import { buildClientCommand, planPresetLaunch } from './client-command.js';
import { findPermission, hasEffect } from './permissions.js';
import { describeStep, type PlannedCase } from './plan.js';
import { findPresetObstacle } from './preset-needs.js';
import { toStepIntent } from './step-intent.js';

export interface PlannedRequest {
  operation: string;
  /** The params as JSON text, or a raw body. */
  params: string;
  /** What is deliberately different in its headers, metadata or token, as JSON text. */
  changes?: string;
  effect: 'read-only' | 'state-changing' | 'chargeable';
  control: boolean;
  /** A built-in check or a preset's client sends it only if the answers so far call for it. */
  conditional?: true;
  /** In a requirement set: the first requirement that needs it. */
  requirement?: string;
}

export interface CasePreview {
  case: string;
  path: string;
  title: string;
  identity?: string;
  requests: PlannedRequest[];
  /** Why it sends nothing. */
  note?: string;
  /** For a workflow, how often. */
  trials?: number;
  /** A headless client, which chooses its own requests. */
  clientCommand?: string;
  /** Present if that client runs with the scripted model. */
  model?: 'scripted';
  /** The named client signs in itself. */
  clientSignIn?: { mayRegister: boolean };
}

const ACTIONS = {
  listen: 'GET the endpoint',
  delete: 'DELETE the endpoint',
  close: 'end the connection',
  metadata: 'GET the resource metadata',
};

function describeRequest(step: ScriptStep): string {
  if (step.issuer !== undefined) return "GET an authorization server's metadata";
  return step.action ? ACTIONS[step.action] : describeStep(step);
}

function previewRequest(step: ScriptStep, path: Path, scope: Scope, control = false): PlannedRequest {
  const permissions = toStepIntent(step, path).operations.flatMap(
    (operation) => findPermission(scope, operation) ?? [],
  );
  const token = step.presentsOtherAudience ? 'for the other resource' : step.token;
  const changes = stringifyJson({ headers: step.headers, meta: step.meta, token, identity: step.identity });
  return {
    operation: describeRequest(step),
    params: step.body ?? stringifyJson(step.action ? {} : toCall(step).params),
    changes: changes === '{}' ? undefined : changes,
    effect: permissions.find(hasEffect)?.effect ?? 'read-only',
    control,
  };
}

function usesHeadlessClient(definition: PlannedCase, path: Path): boolean {
  return isHeadless(path) && !isBuiltIn(definition);
}

function findReasonNotSent(definition: PlannedCase, path: Path, script: Script | undefined): string | undefined {
  if (definition.blocked !== undefined) return `blocked: ${definition.blocked}`;
  if (definition.notApplicable !== undefined) return `not applicable: ${definition.notApplicable}`;
  if (!script) return 'the check does not apply to this revision and transport';
  if (usesHeadlessClient(definition, path)) return findPresetObstacle(definition, path);
  if (definition.category === 'client' || path.client) return 'only a named client can show this; use "observe"';
  if (!isScripted(definition)) return 'a person judges it; use "observe", "record" or "import"';
  return script.steps.length === 0 ? 'it is judged on traffic that is sent anyway' : undefined;
}

/** What the client sends by itself, and then what the case has it send. A model of the consultant's chooses freely. */
function listPresetRequests(
  definition: PlannedCase,
  path: Path,
  scope: Scope,
  preset: Preset,
  script: Script,
): PlannedRequest[] {
  const steps = preset.agent && !hasScriptedModel(path) ? [] : listCaseSteps(definition);
  const own = preset.sends.filter((method) => !steps.some(({ operation }) => operation === method));
  return [
    ...own.map((operation): PlannedRequest => ({ ...previewRequest({ operation }, path, scope), conditional: true })),
    ...steps.map((step) => previewRequest(step, path, scope)),
    ...(script.control ? [previewRequest(script.control, path, scope, true)] : []),
  ];
}

function describePresetLaunch(
  definition: PlannedCase,
  path: Path,
  preset: Preset,
): Pick<CasePreview, 'clientCommand' | 'model'> {
  const usesStandIn = hasScriptedModel(path);
  const server = { type: 'http', url: 'PROXY' } as const;
  const { args } = planPresetLaunch(definition, path, preset, {
    home: 'HOME',
    server,
    standIn: usesStandIn ? 'MODEL' : undefined,
    env: {},
  });
  return {
    clientCommand: formatCommand([path.client?.program ?? preset.program, ...args]),
    model: usesStandIn ? SCRIPTED_MODEL : undefined,
  };
}

export function previewCase(definition: PlannedCase, path: Path, scope: Scope): CasePreview {
  const { id, title, identity, workflow } = definition;
  const clientSignIn = signsInItself(definition, path) ? { mayRegister: mayRegister(scope) } : undefined;
  const heading = { case: id, path: path.id, title, identity, clientSignIn };
  const script = buildScript(definition, path);
  const note = findReasonNotSent(definition, path, script);
  if (note !== undefined || !script) return { ...heading, requests: [], note };
  const trials = workflow && (workflow.trials ?? 1);
  if (usesHeadlessClient(definition, path)) {
    const requests = (workflow?.readBack ?? []).map((step) => previewRequest(step, path, scope));
    const preset = findPreset(path);
    if (preset) {
      const own = listPresetRequests(definition, path, scope, preset, script);
      return { ...heading, requests: [...own, ...requests], trials, ...describePresetLaunch(definition, path, preset) };
    }
    return { ...heading, requests, trials, clientCommand: formatCommand(buildClientCommand(definition, path, {})) };
  }
  const requests = script.steps.map((step, index): PlannedRequest => {
    const request = previewRequest(step, path, scope);
    return index > 0 && step.when ? { ...request, conditional: true } : request;
  });
  if (script.control) requests.push(previewRequest(script.control, path, scope, true));
  return { ...heading, requests, trials };
}
