generatorName: java
# Unlike `native`, this library has a setter for the bearer token.
library: apache-httpclient
inputSpec: api/openapi.json
outputDir: sdk/java
globalProperties:
  apiTests: false
  modelTests: false
# A `Long` or a `String`: this library has no union of the two.
schemaMappings:
  Seed: java.lang.Object
parameterNameMappings:
  object: objectId
additionalProperties:
  groupId: ordertick
  artifactId: ordertick-client
  invokerPackage: ordertick.client
  apiPackage: ordertick.client.api
  modelPackage: ordertick.client.model
  hideGenerationTimestamp: true
  # `InsertEdit implements Edit`. Without it, this library merges a union's variants into one class.
  useOneOfInterfaces: true
  # Leave out a list that was never set: to the server, an empty list is not an absent one.
  containerDefaultToNull: true
  # No model goes in a query, and the helper for that does not compile with interfaces.
  supportUrlQuery: false
  openApiNullable: false
