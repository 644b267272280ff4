-- The tables in namespace $1 that are among the names $2, and how to copy each. An unlogged one holds nothing lasting.
SELECT relname::text AS name, format('COPY %s TO STDOUT', oid::regclass) AS copy_out,
       format('COPY %s FROM STDIN', oid::regclass) AS copy_in
FROM pg_class WHERE relnamespace = $1::oid AND relname::text = ANY ($2) AND relkind = 'r' AND relpersistence = 'p'
ORDER BY relname;
