-- Read rows from a PostgreSQL table
-- Returns a list of rows: those whose columns have the values in matching, or with {} any.
-- keywords: sql database postgres select query records

-- $1 table
-- $2 matching = {}
-- $3 limit = 1000
-- result_collection=last_statement_all_rows_scalar

-- A table's name cannot be bound, so a function that lasts for this connection quotes it.
CREATE FUNCTION pg_temp.read_rows(source regclass, matching jsonb, most int) RETURNS SETOF json AS $body$
BEGIN
  RETURN QUERY EXECUTE format('SELECT row_to_json(r.*) FROM %s r WHERE to_jsonb(r.*) @> $1 LIMIT $2', source) USING matching, most;
END $body$ LANGUAGE plpgsql;

SELECT pg_temp.read_rows($1::text::regclass, $2::jsonb, $3::int);
