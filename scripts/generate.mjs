// Derives the types and the validators from schemas/, the one definition of each file format, and compiles templates/.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { _, Ajv2020 } from 'ajv/dist/2020.js';
import standaloneCode from 'ajv/dist/standalone/index.js';
import addFormats from 'ajv-formats';
import Handlebars from 'handlebars';
import { compile } from 'json-schema-to-typescript';

const OUT = 'src/formats/generated';
// JSON Schema has no way to say that a number keeps its digits.
const EXACT_TYPES = { json: 'Exact.Json', jsonObject: 'Exact.JsonObject', exactNumber: 'Exact.JsonNumber' };

const readSchemas = () =>
  readdirSync('schemas').map((file) => ({ file, schema: JSON.parse(readFileSync(`schemas/${file}`, 'utf8')) }));

/** All definitions in one document, so that each becomes one named type however many formats use it. */
function mergedForTypes(schemas) {
  const $defs = {};
  for (const { schema } of schemas) {
    const { $defs: own, $schema, ...root } = schema;
    Object.assign($defs, own, { [root.title]: root });
  }
  for (const [name, tsType] of Object.entries(EXACT_TYPES)) $defs[name] = { tsType };
  const properties = Object.fromEntries(schemas.map(({ schema: { title } }) => [title, { $ref: `#/$defs/${title}` }]));
  const merged = { type: 'object', additionalProperties: false, required: Object.keys(properties), properties, $defs };
  return JSON.parse(JSON.stringify(merged), (_key, value) => {
    if (value?.$ref) return { $ref: value.$ref.replace(/^.*#/, '#') };
    // The generator turns "at least one" into awkward tuples; only fixed lengths are worth having.
    if (value?.minItems && value.minItems !== value.maxItems) delete value.minItems;
    return value;
  });
}

function validators(schemas) {
  const ajv = new Ajv2020({
    allErrors: true,
    allowUnionTypes: true,
    inlineRefs: false,
    messages: false,
    code: { source: true, esm: true, formats: _`require("ajv-formats/dist/formats").fullFormats` },
  });
  addFormats(ajv, ['date']);
  for (const { file, schema } of schemas) ajv.addSchema(schema, file);
  return standaloneCode(ajv, Object.fromEntries(schemas.map(({ file, schema }) => [`is${schema.title}`, file])));
}

/** The built-in templates, so that no command has to compile them. */
function templates() {
  const files = readdirSync('templates', { recursive: true })
    .filter((file) => file.endsWith('.hbs'))
    .sort();
  const entries = files.map((file) => {
    const name = JSON.stringify(file.replaceAll('\\', '/').slice(0, -'.hbs'.length));
    return `${name}: ${Handlebars.precompile(readFileSync(`templates/${file}`, 'utf8'), { noEscape: true, strict: true })}`;
  });
  return `export default {${entries.join(',\n')}};`;
}

export async function generate() {
  const schemas = readSchemas();
  mkdirSync(OUT, { recursive: true });
  const bannerComment = "import type * as Exact from '../../json/exact.js';";
  writeFileSync(`${OUT}/types.ts`, await compile(mergedForTypes(schemas), 'Formats', { bannerComment, format: false }));
  // No message says where in a schema a rule stands, and every pack carries this code.
  writeFileSync(`${OUT}/validators.js`, validators(schemas).replace(/schemaPath:"[^"]*",/g, ''));
  writeFileSync(`${OUT}/templates.js`, templates());
  writeFileSync(`${OUT}/templates.d.ts`, 'declare const templates: Record<string, object>;\nexport default templates;');
  const written = schemas.filter(({ schema }) => ['Scope', 'Review', 'Firm'].includes(schema.title));
  const constants = written.map(
    ({ schema }) => `export const ${schema.title.toLowerCase()}Schema: object = ${JSON.stringify(schema)};`,
  );
  writeFileSync(`${OUT}/schemas.ts`, constants.join('\n'));
  const declarations = schemas.map(
    ({ schema: { title } }) => `export declare const is${title}: Validator<Formats['${title}']>;`,
  );
  const imports = ["import type { Validator } from '../validator.js';", "import type { Formats } from './types.js';"];
  writeFileSync(`${OUT}/validators.d.ts`, [...imports, ...declarations].join('\n'));
}
