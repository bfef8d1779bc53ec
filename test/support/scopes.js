/** A valid scope around the parts that a test cares about. `cases` maps IDs to cases. */
export function scopeOf({ path, cases, operations = [], authorization, ...rest }) {
  return {
    format: 1,
    id: 'job',
    title: 'A test engagement',
    customer: 'Example Ltd',
    consultant: 'Example Testing',
    target: { name: 'server', version: '1.0', environment: 'test' },
    authorization: {
      by: 'Head of Platform',
      reference: 'SOW-1',
      contact: 'platform@example.com',
      from: '2020-01-01',
      until: '2999-12-31',
      operations,
      ...authorization,
    },
    terms: { cases: 100, paths: 10 },
    paths: [{ id: 'main', ...path }],
    cases: Object.entries(cases).map(([id, body]) => ({ id, ...(body.check ? {} : { title: `Case ${id}` }), ...body })),
    ...rest,
  };
}

export const call = (tool, input = {}, expect = undefined) => ({ operation: `tools/call ${tool}`, input, expect });
export const saying = (text) => ({ match: [{ path: '$.result.content[0].text', contains: text }] });
