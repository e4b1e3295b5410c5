title: Database to Parquet
summary: A pipeline copies a database's paid orders to a Parquet file, and a schedule runs it every night.
kind: schedule
order: 2
deploy: [resource/database]
writes: [nightly_export.parquet]
steps:
  - item: pipeline/export
    text: Press Run. It reads a small SQLite database and saves nightly_export.parquet.
  - item: pipeline/export
    text: Press Deploy. A schedule runs the deployed version, so your later edits wait until you deploy them.
  - item: schedule/every_night
    text: Press Edit to choose the time and your time zone, then Save and deploy. Nothing runs by itself until you do.
  - page: resources
    text: For your own database, add it with New resource. Then choose it as the Connection of the pipeline's first steps.
