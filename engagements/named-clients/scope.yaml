# yaml-language-server: $schema=../../schemas/scope.schema.json
# Two real clients, run without a person, on the reference file server. The parties are examples.
format: 1
id: named-clients
title: File server with two named clients
customer: Example Ltd
consultant: Example Testing
decision: Can MCP Inspector and mcporter read from the server, and can mcporter save a note?

target: { name: "@modelcontextprotocol/server-filesystem", version: 2026.8.31, environment: test }

authorization:
  by: The operator of this machine
  reference: Sample engagement
  contact: platform@example.com
  from: 2025-01-01
  until: 2999-12-31 # a real scope would have a real end
  operations:
    - tools/list
    - tools/call read_text_file
    - { operation: tools/call write_file, effect: state-changing, permission: Sample engagement }

paths:
  - id: inspector
    transport: stdio
    command: &server [node, ../../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js, files]
    protocol: 2025-11-25
    client:
      name: inspector-cli
      version: 0.15.0
      command:
        - node
        - ../../node_modules/@modelcontextprotocol/inspector-cli/build/cli.js
        - --cli
        - ${server} # over HTTP, write ${url}
        - --method
        - ${method}
  - id: mcporter
    transport: stdio
    command: *server
    protocol: 2025-11-25
    client:
      name: mcporter
      version: 0.9.0
      command:
        - node
        - ../../node_modules/mcporter/dist/cli.js
        - --config
        - ${config}
        - call
        - target.${name}
        - --args
        - ${input}

cases:
  - id: C-01
    title: Inspector reads a file
    category: client
    operation: tools/call read_text_file
    input: { path: welcome.txt }
    clientArguments: [--tool-name, read_text_file, --tool-arg, path=welcome.txt]
    expect: &welcome
      match: [{ path: "$.result.content[0].text", contains: Welcome }]

  - id: C-02
    title: mcporter reads a file
    category: client
    paths: [mcporter]
    operation: tools/call read_text_file
    input: { path: welcome.txt }
    expect: *welcome

  - id: W-01
    title: A note that mcporter saves can be read back
    paths: [mcporter]
    operation: tools/call write_file
    input: { path: "note-${trial}.txt", content: "Trial ${trial}" }
    workflow:
      task: Save a note as a new file
      dataset: The folder "files" beside this scope
      outcome: The file holds the note
      trials: 3
      forbid: [tools/call move_file, tools/call edit_file]
      readBack:
        - operation: tools/call read_text_file
          input: { path: "note-${trial}.txt" }
          expect:
            match: [{ path: "$.result.content[0].text", equals: "Trial ${trial}" }]
