-- Waits for ingest, which must not list an article while it is removed. See intake_begin.sql.
SELECT pg_advisory_xact_lock(5, 0);
