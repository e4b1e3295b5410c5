-- Read rows from a MySQL or MariaDB table
-- Returns a list of rows.
-- keywords: sql database select query records

-- :table (text)
-- :limit (int) = 1000

-- A table's name cannot be bound, so it is quoted here.
SET @query = concat('SELECT * FROM `', replace(:table, '`', '``'), '` LIMIT ', CAST(:limit AS UNSIGNED));
PREPARE reading FROM @query;
EXECUTE reading;
