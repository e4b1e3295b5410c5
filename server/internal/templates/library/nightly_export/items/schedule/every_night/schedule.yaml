summary: Export the paid orders
schedule: 0 0 * * *
timezone: UTC
script_path: f/nightly_export/export
kind: pipeline
retry:
  constant: { attempts: 2, seconds: 300 }
