# yaml-language-server: $schema=../../schemas/review.schema.json
format: 1
decision:
  outcome: conditional
  text: The server misses two requirements (F-01, F-02) and two recommendations (F-03, F-04) of the revision.
limitations:
  - This is a sample. Its conclusions were written by a model, and no person has reviewed them.
findings:
  - id: F-01
    title: Requests from a foreign origin are accepted
    priority: high
    cases: [C-13]
    observed: A request with a foreign `Origin` header got HTTP 200, where the revision requires 403.
    inferred: A web page could probably reach a copy of this server on the visitor's own machine.
    impact: The protocol's defence against DNS rebinding is missing. No browser was tried.
    recommendation: Validate the `Origin` header.
    acceptance: C-13 passes.
  - id: F-02
    title: An ended session gets HTTP 400
    priority: low
    cases: [C-15]
    observed: After the session was deleted, its ID got HTTP 400, where the revision requires 404.
    impact: A client is not told to start a new session.
    recommendation: Answer an unknown session ID with HTTP 404.
    acceptance: C-15 passes.
  - id: F-03
    title: A made-up cursor is accepted
    priority: note
    cases: [C-07]
    observed: "`tools/list` with a made-up cursor returned the whole list. The revision recommends error -32602."
    impact: A client with a stale cursor gets the same tools again without being told.
    recommendation: Refuse a cursor that the server did not issue.
    acceptance: C-07 passes.
  - id: F-04
    title: A missing resource gets the code for invalid params
    priority: note
    cases: [C-09]
    observed: Reading a made-up URI gave error -32602, where the revision recommends -32002.
    impact: A client that looks for -32002 cannot tell a missing resource from a malformed request.
    recommendation: Return -32002 to clients at this revision. Revision 2026-07-28 requires -32602.
    acceptance: C-09 passes.
