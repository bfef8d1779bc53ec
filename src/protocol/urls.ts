/** Reads the addresses of servers, endpoints and pages. */

export function parseHttpUrl(text: string | undefined, base?: string): URL | undefined {
  const url = text !== undefined && URL.canParse(text, base) ? new URL(text, base) : undefined;
  return url && ['http:', 'https:'].includes(url.protocol) ? url : undefined;
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** On loopback nothing crosses a network, so plain HTTP does no harm there. */
export function isSafeForSecrets(url: URL | undefined): url is URL {
  return url !== undefined && (url.protocol === 'https:' || isLoopback(url));
}

/** A query can hold a session ID or a key. The fragment goes with it. */
export function withoutQuery(address: string): string {
  return address.replace(/[?#].*/s, '');
}
