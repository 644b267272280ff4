-- A script that drops our objects: those in namespace $1 with the names $2. The tables go together, and first.
SELECT concat(
    (SELECT 'DROP TABLE ' || string_agg(oid::regclass::text, ', ' ORDER BY oid) || ' CASCADE;' FROM pg_class
     WHERE relnamespace = $1::oid AND relname::text = ANY ($2) AND relkind = 'r'),
    (SELECT string_agg(format('DROP VIEW IF EXISTS %s.%I CASCADE;', relnamespace::regnamespace, relname), '')
     FROM pg_class WHERE relnamespace = $1::oid AND relname::text = ANY ($2) AND relkind = 'v'),
    (SELECT string_agg(format('DROP FUNCTION IF EXISTS %s CASCADE;', oid::regprocedure), '') FROM pg_proc
     WHERE pronamespace = $1::oid AND proname::text = ANY ($2)),
    'DELETE FROM schema_migration;') AS script;
