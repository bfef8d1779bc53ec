/** A mark is a name, host or reference by which a text can be known for an earlier customer's. */
import { isIP } from 'node:net';
import type { Scope } from '../../../formats/index.js';
import { parseHttpUrl } from '../../../protocol/urls.js';

/** Words of a company's or a server's name that do not tell it from others. */
const COMMON_WORDS = new Set(
  'and the ltd inc llc plc gmbh corp corporation company group holdings limited mcp server service services api test todo'.split(
    ' ',
  ),
);

const toWords = (text: string): string[] =>
  text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];

/** The host, and the domain that was registered for it, as far as its form tells. */
function listDomains(host: string): string[] {
  if (isIP(host)) return [host];
  const labels = host.split('.');
  const hasCountrySuffix = /\.[a-z]{2,3}\.[a-z]{2}$/.test(host);
  return [host, labels.slice(hasCountrySuffix ? -3 : -2).join('.')];
}

const isTelling = (mark: string): boolean => toWords(mark).some((word) => word.length > 2 && !COMMON_WORDS.has(word));

export function listHosts({ authorization: { contact, endpoints = [] }, paths, identities = [] }: Scope): string[] {
  const urls = [...paths.map(({ url }) => url), ...endpoints, ...identities.map(({ oauth }) => oauth?.issuer)];
  const hosts = urls.flatMap((url) => parseHttpUrl(url)?.hostname ?? []);
  return [...hosts, ...(contact.match(/(?<=@)[\w.-]+\w/g) ?? [])].flatMap(listDomains).filter(isTelling);
}

/** The customer's name in full, and without such an ending as "Ltd". */
export function listCustomerNames({ customer }: Scope): string[] {
  const words = customer.trim().split(/[\s,]+/);
  const short = words.slice(0, words.findLastIndex(isTelling) + 1).join(' ');
  return [customer.trim(), short].filter(isTelling);
}

export function listPeople({ authorization: { by, contact }, recipients = [] }: Scope): string[] {
  return [by, contact, ...recipients.map(({ name }) => name)].filter(isTelling);
}

/** All of them, down to single words of the customer's name. These may as well be ordinary words. */
export function listMarks(scope: Scope): string[] {
  const { id, customer, target, authorization } = scope;
  const marks = [customer, ...listHosts(scope), target.name, id, authorization.reference, ...listPeople(scope)];
  return [...new Set([...marks, ...toWords(customer)])].filter(isTelling);
}

/** By words, so that `acme_id`, `ACME` and `AcmeBot` are found, and a short name is not found within every other word. */
export function findMark(text: string, marks: string[]): string | undefined {
  const spaced = (each: string): string => ` ${toWords(each).join(' ')} `;
  const forms = [spaced(text), spaced(text.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L})(?=\p{N})/gu, ' '))];
  return marks.find((mark) => {
    const wanted = spaced(mark);
    return forms.some((form) => form.includes(wanted.length > 6 ? wanted.trim() : wanted));
  });
}
