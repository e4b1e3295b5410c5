flowfile_version: 0.16.0
flowfile_id: 1
flowfile_name: Shop
flowfile_settings:
  description: Sales by city
  parameters:
  - {name: year, type: integer, default_value: '2024', description: The year to load}
groups:
- {id: 1, name: Loading}
nodes:
- id: 1
  type: read
  group_id: 1
  x_position: 0
  y_position: 100
  outputs: [2]
  setting_input:
    received_file: {path: '/home/dev1/Orders ${year}.csv', file_type: csv, table_settings: {file_type: csv, delimiter: ';', new_option: 3}}
- id: 2
  type: filter
  x_position: 300
  y_position: 100
  input_ids: [1]
  outputs: [3, 6]
  output_handles: [output-0, output-1]
  setting_input:
    split_mode: true
    filter_input: {mode: advanced, advanced_filter: '[status] = "paid"'}
- id: 3
  type: group_by
  x_position: 600
  y_position: 0
  input_ids: [2]
  setting_input:
    groupby_input:
      agg_cols: [{old_name: city, agg: groupby}, {old_name: amount, agg: sum, new_name: total}]
- id: 4
  type: sort
  description: "Largest first,\nthen the rest"
  x_position: 900
  y_position: 0
  input_ids: [3]
  setting_input:
    sort_input: [{column: total, how: desc}]
- id: 5
  type: output
  x_position: 1200
  y_position: 0
  input_ids: [4]
  setting_input:
    output_settings: {name: cities.xlsx, directory: out, file_type: excel, table_settings: {sheet_name: Cities}}
- id: 6
  type: polars_code
  node_reference: unpaid
  x_position: 600
  y_position: 200
  input_ids: [2]
  setting_input:
    polars_code_input: {polars_code: "output_df = input_df.with_columns(pl.col('id').map_elements(lambda v: v))"}
- id: 7
  type: output
  description: Add to the log
  input_ids: [6]
  setting_input:
    output_settings: {name: log.csv, directory: out, file_type: csv, write_mode: append}
- id: 8
  type: database_reader
  x_position: 0
  y_position: 400
  setting_input:
    database_settings:
      table_name: customers
      database_connection: {database_type: mysql, host: db.example.com, database: crm, url: 'mysql://admin:hunter2@db.example.com/crm'}
- id: 9
  type: rest_api_reader
  x_position: 0
  y_position: 600
  setting_input:
    rest_api_settings:
      url: https://api.example.com/rates
      query_params: {year: '${year}'}
      auth: {auth_type: bearer, secret_name: rates, secret: hunter2}
      pagination: {pagination_type: page, page_size: 50, cursor_param: cursor}
- id: 10
  type: cloud_storage_writer
  x_position: 300
  y_position: 600
  input_ids: [9]
  setting_input:
    cloud_storage_settings: {connection_name: Lake, resource_path: 's3://lake/rates.csv', file_format: csv}
- id: 11
  type: train_model
  description: Churn
  x_position: 300
  y_position: 400
  input_ids: [8]
  setting_input: {train_input: {target_column: churned}}
- id: 12
  type: database_writer
  x_position: 600
  y_position: 400
  input_ids: [11]
  setting_input:
    database_write_settings: {connection_mode: reference, database_connection_name: warehouse, table_name: churn, if_exists: replace}
- id: 13
  type: explore_data
  input_ids: [4]
