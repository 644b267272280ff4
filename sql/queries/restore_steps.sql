-- Scripts for before and after the rows are loaded. What triggers would derive is in the backup already, and indexes
-- and foreign keys are quicker made at the end. The tables' owner may do all this; no superuser is needed.
WITH ours AS (
    SELECT oid FROM pg_class WHERE relnamespace = $1::oid AND relname::text = ANY ($2) AND relkind = 'r'
), steps (place, before, after) AS (
    SELECT 1, format('DROP INDEX %s;', indexrelid::regclass), pg_get_indexdef(indexrelid) || ';' FROM pg_index
    WHERE indrelid IN (TABLE ours) AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid)
    UNION ALL
    SELECT 2, format('ALTER TABLE %s DROP CONSTRAINT %I;', conrelid::regclass, conname),
           format('ALTER TABLE %s ADD CONSTRAINT %I %s;', conrelid::regclass, conname, pg_get_constraintdef(oid))
    FROM pg_constraint WHERE conrelid IN (TABLE ours) AND contype = 'f'
    UNION ALL
    SELECT 3, format('ALTER TABLE %s DISABLE TRIGGER %I;', tgrelid::regclass, tgname),
           format('ALTER TABLE %s ENABLE %s TRIGGER %I;', tgrelid::regclass,
                  CASE tgenabled WHEN 'A' THEN 'ALWAYS' WHEN 'R' THEN 'REPLICA' END, tgname)
    FROM pg_trigger WHERE tgrelid IN (TABLE ours) AND NOT tgisinternal AND tgenabled <> 'D'
    UNION ALL
    -- A migration may have put rows there, which the backup has too.
    SELECT 4, format('DELETE FROM %s;', oid::regclass), format('ANALYZE %s;', oid::regclass) FROM ours
)
SELECT string_agg(before, '' ORDER BY place) AS before, string_agg(after, '' ORDER BY place) AS after FROM steps;
