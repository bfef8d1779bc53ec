import type { Agent } from 'node:http';
import { getProxyForUrl } from 'proxy-from-env';
import { isLoopback } from '../protocol/urls.js';

/** The proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY choose. Plain HTTP to this machine never takes one. */
export function findProxy(url: URL): string | undefined {
  if (url.protocol === 'http:' && isLoopback(url)) return undefined;
  return getProxyForUrl(url.href) || undefined;
}

export async function createProxyAgent(url: URL, signal: AbortSignal): Promise<Agent | undefined> {
  const proxy = findProxy(url);
  if (!proxy) return undefined;
  // The parser's own error would quote the address, password and all.
  if (!URL.canParse(proxy)) throw new Error('the proxy variable is not a URL');
  return url.protocol === 'https:'
    ? new (await import('https-proxy-agent')).default.HttpsProxyAgent(proxy, { signal })
    : new (await import('http-proxy-agent')).default.HttpProxyAgent(proxy, { signal });
}
