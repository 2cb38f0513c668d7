apis:
  ordertick:
    root: ../openapi.json
    x-openapi-ts:
      output: ../../sdk/typescript/ordertick.d.ts

# The generator lints the document first. Here every warning is an error.
extends:
  - recommended-strict
rules:
  no-invalid-schema-examples: error
  operation-description: error
  operation-singular-tag: error
  parameter-description: error
  # The server is wherever its user runs it.
  no-empty-servers: off
  # The probes refuse nobody.
  operation-4xx-response: off
