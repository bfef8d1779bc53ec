import { readFileSync } from 'node:fs';
import Handlebars from 'handlebars/dist/cjs/handlebars.js';
import { assetPath } from './assets.js';

/** Text only: Handlebars would add two numbers that stand side by side. */
export interface TemplateValues {
  [name: string]: string | boolean | undefined | string[] | TemplateValues[];
}

/** Values go in as they are. The caller escapes them for the language of the template. */
export function fillTemplate(name: string, values: TemplateValues): string {
  const source = readFileSync(assetPath(`templates/${name}.hbs`), 'utf8');
  return Handlebars.compile(source, { noEscape: true, strict: true })(values);
}
