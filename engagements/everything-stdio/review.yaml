# yaml-language-server: $schema=../../schemas/review.schema.json
format: 1
decision:
  outcome: ready
  text: The tested tools, prompt and resource work over stdio. F-01 is a minor deviation.
limitations:
  - This is a sample. Its conclusions were written by a model, and no person has reviewed them.
findings:
  - id: F-01
    title: A missing resource gets the code for invalid params
    priority: note
    cases: [C-07]
    observed: Reading a made-up URI gave error -32602, where revision 2025-11-25 recommends -32002.
    impact: A client that looks for -32002 cannot tell a missing resource from a malformed request.
    recommendation: Return -32002 to clients at this revision. Revision 2026-07-28 requires -32602.
    acceptance: C-07 passes.
