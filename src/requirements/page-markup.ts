/** Reads the markup of an app's page: how it begins, what it loads, and whether a content security policy lets it. */
import { parseHttpUrl } from '../protocol/urls.js';

interface PageSource {
  /** The list in a UI resource's `csp` that has to cover it. */
  list: 'resourceDomains' | 'frameDomains';
  url: URL;
}

/** What is never closed runs to the end, which keeps a search linear. No script of verify.html may spell out its start. */
const COMMENT = '<!-{2}.*?(?:-->|$)';
/** A comment, or a start tag. */
const MARKUP = String.raw`${COMMENT}|<([a-z][^\s/>]*)((?:"[^"]*"?|'[^']*'?|[^"'>]+)*)`;
const ATTRIBUTE = /([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"?|'([^']*)'?|(\S*)))?/g;
/** What stands within these is text, or is not loaded. */
const INERT_ELEMENTS = ['script', 'style', 'textarea', 'title', 'noscript', 'template'];
const ELEMENTS_WITH_SRC = ['script', 'img', 'video', 'audio', 'source', 'iframe'];

/** Comments and an XML declaration may stand before it. */
export function hasDoctype(html: string): boolean {
  return /^\s*(<\?xml[^>]*>\s*)?<!doctype\s+html\b/i.test(html.replace(new RegExp(COMMENT, 'gs'), ''));
}

function readSource(element: string, attributes: string): PageSource | undefined {
  const values = new Map(
    [...attributes.matchAll(ATTRIBUTE)].map(([, name = '', ...value]) => [name.toLowerCase(), value.join('')]),
  );
  const isStylesheet = element === 'link' && /\bstylesheet\b/i.test(values.get('rel') ?? '');
  if (!isStylesheet && !ELEMENTS_WITH_SRC.includes(element)) return undefined;
  // A host serves the page over HTTPS.
  const address = (values.get(isStylesheet ? 'href' : 'src') ?? '').replace(/^\s*\/\//, 'https://');
  const url = parseHttpUrl(address);
  if (!url) return undefined;
  return { list: element === 'iframe' ? 'frameDomains' : 'resourceDomains', url };
}

/** What its scripts and styles load in turn is not seen. */
export function listPageSources(html: string): PageSource[] {
  const sources: PageSource[] = [];
  const markup = new RegExp(MARKUP, 'gis');
  for (let tag = markup.exec(html); tag; tag = markup.exec(html)) {
    const element = tag[1]?.toLowerCase() ?? '';
    const source = readSource(element, tag[2] ?? '');
    if (source) sources.push(source);
    if (!INERT_ELEMENTS.includes(element)) continue;
    const endTag = new RegExp(`</${element}`, 'gi');
    endTag.lastIndex = markup.lastIndex;
    markup.lastIndex = endTag.exec(html)?.index ?? html.length;
  }
  return sources;
}

/** `entry` is a source expression of CSP, such as `https://*.example.com`. Its path is not compared. */
export function coversOrigin(entry: string, { protocol, hostname, port }: URL): boolean {
  const [, scheme = protocol, host = '', entryPort = ''] =
    /^(?:(https?:)(?:\/\/)?)?([^/:]*)(?::(\d+|\*))?(?:\/.*)?$/.exec(entry.trim().toLowerCase()) ?? [];
  // A policy that allows HTTP allows its secure form too.
  if (scheme === 'https:' && protocol === 'http:') return false;
  if (/^(\*|https?:)$/.test(entry)) return true;
  const fitsHost = host.startsWith('*') ? hostname.endsWith(host.slice(1)) : hostname === host;
  return fitsHost && [port, '*'].includes(entryPort.replace(/^(80|443)$/, ''));
}
