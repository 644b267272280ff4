-- How far the sequences of those tables have got, as JSON.
SELECT coalesce(jsonb_object_agg(sequence.relname, coalesce(pg_sequence_last_value(sequence.oid), 0)), '{}')::text AS json
FROM pg_class AS owner JOIN pg_depend ON (refclassid, refobjid) = ('pg_class'::regclass, owner.oid)
     JOIN pg_class AS sequence ON (classid, objid) = ('pg_class'::regclass, sequence.oid) AND sequence.relkind = 'S'
WHERE owner.relnamespace = $1::oid AND owner.relname::text = ANY ($2);
