import type { Identity, Transport } from '../../formats/index.js';
import { bearer } from './bearer.js';
import type { SignInMethod } from './method.js';
import { env, headers, query } from './named-secrets.js';
import { oauth } from './oauth.js';

type SignInSettings = Required<Omit<Identity, 'id' | 'permissions'>>;

/** By their key in an identity. The type makes a key in the schema without a method here a compile error. */
export const SIGN_IN_METHODS: { [Key in keyof SignInSettings]: SignInMethod<SignInSettings[Key]> } = {
  bearer,
  oauth,
  headers,
  query,
  env,
};

interface ConfiguredMethod {
  key: string;
  method: SignInMethod<unknown>;
  settings: unknown;
}

/** The methods that an identity has settings for. With a transport, only those that apply over it. */
export function findSignInMethods(identity: Identity | undefined, transport?: Transport): ConfiguredMethod[] {
  return Object.entries(SIGN_IN_METHODS).flatMap(([key, method]) => {
    const settings = identity?.[key as keyof SignInSettings];
    const applies = transport === undefined || (method.transport === 'stdio') === (transport === 'stdio');
    return settings && applies ? { key, method, settings } : [];
  });
}

export function describeSignIn(identity: Identity | undefined, transport: Transport): string {
  if (!identity) return 'none';
  return findSignInMethods(identity, transport)
    .flatMap(({ method, settings }) => method.describe(settings))
    .join(', ');
}
