generatorName: python
inputSpec: api/openapi.json
outputDir: sdk/openapi-generator-python
globalProperties:
  apiTests: false
  modelTests: false
additionalProperties:
  projectName: ordertick-api
  packageName: ordertick_api
  # Choose a union's variant by its `op` or `mode`.
  useOneOfDiscriminatorLookup: true
  # Keep reply fields that a later server adds.
  disallowAdditionalPropertiesIfNotPresent: false
