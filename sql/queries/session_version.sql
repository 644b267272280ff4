-- The schema's version. The lock, held for the session, says that this program knows versions up to $1.
SELECT count(*), pg_advisory_lock_shared(1, $1) FROM schema_migration;
