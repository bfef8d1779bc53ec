# yaml-language-server: $schema=../../schemas/review.schema.json
format: 1
decision:
  outcome: ready
  text: Both clients read a file, and each note that mcporter saved was read back.
limitations:
  - This is a sample. Its conclusions were written by a model, and no person has reviewed them.
  - Both clients were given their calls on the command line. No language model chose a tool.
