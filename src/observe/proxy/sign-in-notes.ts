/** Tells a run's conditions what a client's own sign-in registered and obtained. */
import querystring from 'node:querystring';
import type { SignInListener } from '../../client/sign-in/method.js';
import type { Path, RawCapture, RegisteredClient, SignInRecord } from '../../formats/index.js';
import { textAt } from '../../json/exact.js';
import { splitScopes } from '../../protocol/headers.js';
import { isSuccess, mayHaveRegistered, readAccessToken, readOAuthReply } from '../../protocol/oauth-replies.js';
import { isRefresh, readBasicCredentials, readOAuthParameters } from '../../protocol/oauth-requests.js';
import { parseHttpUrl } from '../../protocol/urls.js';
import type { SignInAddress } from './sign-in-addresses.js';

function readAuthentication(capture: RawCapture): SignInRecord['clientAuthentication'] {
  const form = readOAuthParameters(capture);
  if (form.has('client_assertion')) return 'private-key';
  if (readBasicCredentials(capture)) return 'basic';
  return form.has('client_secret') ? 'post' : 'none';
}

export class SignInNotes {
  readonly #path: Path;
  readonly #listener: SignInListener;
  readonly #registered: { record: RegisteredClient; managedAt?: string }[] = [];

  constructor(path: Path, listener: SignInListener) {
    this.#path = path;
    this.#listener = listener;
  }

  note(address: SignInAddress, capture: RawCapture): void {
    const { purpose } = address;
    if (purpose === 'registration' && mayHaveRegistered(capture)) this.#noteRegistration(address, capture);
    if (purpose === 'client-deletion' && isSuccess(capture)) this.#noteDeletion(address);
    if (purpose === 'token' && readAccessToken(capture) && !isRefresh(capture)) this.#noteToken(address, capture);
  }

  #noteRegistration({ issuer }: SignInAddress, capture: RawCapture): void {
    const reply = isSuccess(capture) ? readOAuthReply(capture) : {};
    const clientId = textAt(reply, 'client_id');
    const record = { namedClient: this.#path.client?.name, issuer, clientId, evidence: capture.id, deleted: false };
    this.#registered.push({ record, managedAt: parseHttpUrl(textAt(reply, 'registration_client_uri'))?.href });
    this.#listener.noteClient(record);
  }

  #noteDeletion({ url }: SignInAddress): void {
    const found = this.#registered.findLast(({ managedAt }) => managedAt === url.href);
    if (found) this.#listener.noteClient({ ...found.record, deleted: true });
  }

  #noteToken({ issuer, isDefault }: SignInAddress, capture: RawCapture): void {
    const form = readOAuthParameters(capture);
    const clientId = form.get('client_id') ?? querystring.unescape(readBasicCredentials(capture)?.id ?? 'unknown');
    const isRegistered = this.#registered.some(({ record }) => record.clientId === clientId);
    const source = parseHttpUrl(clientId) ? 'metadata-document' : 'given';
    const granted = splitScopes(textAt(readOAuthReply(capture), 'scope'));
    this.#listener.noteSignIn(this.#path.id, {
      namedClient: this.#path.client?.name,
      grant: form.get('grant_type') === 'client_credentials' ? 'client-credentials' : 'authorization-code',
      issuer,
      resource: form.get('resource') ?? undefined,
      client: isRegistered ? 'dynamic' : source,
      clientId,
      clientAuthentication: readAuthentication(capture),
      scopes: splitScopes(form.get('scope') ?? undefined),
      grantedScopes: granted.length ? granted : undefined,
      usesDefaultEndpoints: isDefault,
      evidence: capture.id,
    });
  }
}
