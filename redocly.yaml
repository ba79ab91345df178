telemetry: off
apis:
  stateboard:
    root: openapi/openapi.json
extends:
  - recommended
rules:
  # The package declares no licence for the document to repeat.
  info-license: off
  # Stateboard is self-hosted, so its default address really is a local one.
  no-server-example.com: off
