/** Text as HTML. It is always escaped, so nothing that a server or a user wrote can become markup. */
import { escapeInvisibleExceptLayout } from '../../common/text.js';
import { detectImageType } from '../../image/format.js';
import { type Picture, type Span, type Text, toSpans } from '../model.js';

const TAGS = { bold: 'strong', italic: 'em', code: 'code' };

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

function escapeBlock(text: string): string {
  return escapeInvisibleExceptLayout(text).replace(/[&<>"']/g, (character) => ENTITIES[character] ?? '');
}

/** Invisible characters become escapes too, so that nothing in the text is hidden. */
export function escapeHtml(text: string): string {
  // `replace` holds all its matches at once, and a reply may have millions of quotes.
  return text.replace(/.{1,16384}/gsu, escapeBlock);
}

/** An anchor of the document, as an ID that needs no escaping. */
export function toHtmlId(anchor: string): string {
  return anchor.replace(/[^A-Za-z0-9-]/gu, (character) => (character === ' ' ? '_' : `.${character.codePointAt(0)}.`));
}

export function renderImage({ bytes, alt }: Picture): string {
  return `<img alt="${escapeHtml(alt)}" src="data:image/${detectImageType(bytes)};base64,${Buffer.from(bytes).toString('base64')}">`;
}

export const toDialogId = (anchor: string): string => `open-${toHtmlId(anchor)}`;

/**
 * A button that opens or closes a piece of evidence without a script. The browser then keeps the reader's place, closes
 * it on Escape and returns the focus. One that does not know `command` shows it as a popover, which is not modal.
 */
export function renderDialogButton(anchor: string, command: 'show-modal' | 'close', html: string): string {
  const id = toDialogId(anchor);
  const focus = command === 'close' ? ' autofocus' : '';
  return `<button type="button" command="${command}" commandfor="${id}" popovertarget="${id}"${focus}>${html}</button>`;
}

/** A link to one of the `embedded` anchors opens that evidence over the report. */
function renderSpan({ text, style, tone, badge, to, url }: Span, embedded: Set<string>): string {
  // Each span is isolated, so that right-to-left text cannot reorder its neighbours.
  let html = /[\u0590-\u08ff\ufb1d-\ufeff]/.test(text) ? `<bdi>${escapeHtml(text)}</bdi>` : escapeHtml(text);
  if (style) html = `<${TAGS[style]}>${html}</${TAGS[style]}>`;
  if (tone) html = `<span class="${tone}">${html}</span>`;
  if (badge) html = `<span class="badge priority-${badge}">${html}</span>`;
  if (to && embedded.has(to)) return renderDialogButton(to, 'show-modal', html);
  // A short ID is not broken at its hyphen.
  if (to) return `<a href="#${toHtmlId(to)}"${/^\S{1,16}$/.test(text) ? ' class="id"' : ''}>${html}</a>`;
  return url && /^(https?|mailto):/i.test(url) ? `<a href="${escapeHtml(url)}" rel="noreferrer">${html}</a>` : html;
}

export function renderText(text: Text, embedded: Set<string>): string {
  return toSpans(text)
    .map((span) => (span.text ? renderSpan(span, embedded) : ''))
    .join('');
}
