project_name_override: ordertick-client
package_name_override: ordertick_client
# `op="insert"` rather than `op=InsertEditOp.INSERT`.
literal_enums: true
# The generator drops a reply whose media type it does not know.
content_type_overrides:
  application/x-ndjson: application/octet-stream
  application/openmetrics-text: application/octet-stream
