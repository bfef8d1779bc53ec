# yaml-language-server: $schema=../../schemas/review.schema.json
format: 1
decision:
  outcome: conditional
  text: Fit for a pilot in a version in which F-01 is resolved.
limitations:
  - This is a sample. Its conclusions were written by a model, and no person has reviewed them.
findings:
  - id: F-01
    title: Requests from a foreign origin are accepted
    priority: medium
    cases: [C-05]
    observed: In version 1.0.0, a signed-in request with a foreign `Origin` header got a result, not HTTP 403.
    impact: The protocol's defence against DNS rebinding is missing. A valid token was still needed.
    recommendation: Turn on the SDK's origin validation.
    acceptance: C-05 passes.
