-- Insert rows into a PostgreSQL table
-- Adds all the rows or none. A column that no row names gets its default. Returns {inserted}.
-- keywords: sql database postgres save store append records

-- $1 table
-- $2 rows
-- result_collection=last_statement_first_row

-- A table's name cannot be bound, so a function that lasts for this connection quotes it.
CREATE FUNCTION pg_temp.insert_rows(target regclass, given jsonb, OUT inserted bigint) AS $body$
DECLARE
  names text := (SELECT string_agg(DISTINCT quote_ident(name), ', ') FROM jsonb_array_elements(given) one, jsonb_object_keys(one) name);
BEGIN
  inserted := 0;
  IF names IS NOT NULL THEN
    EXECUTE format('INSERT INTO %1$s (%2$s) SELECT %2$s FROM jsonb_populate_recordset(NULL::%1$s, $1)', target, names) USING given;
    GET DIAGNOSTICS inserted = ROW_COUNT;
  END IF;
END $body$ LANGUAGE plpgsql;

SELECT inserted FROM pg_temp.insert_rows($1::text::regclass, to_jsonb($2::jsonb[]));
