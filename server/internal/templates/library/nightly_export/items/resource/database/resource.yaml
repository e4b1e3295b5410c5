description: Made-up orders and customers
resource_type: sqlite
value:
  path: nightly_export.sqlite
