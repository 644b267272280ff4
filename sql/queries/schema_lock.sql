-- Lets one process migrate at a time. Advisory locks here are (kind, id): kind 1 is the schema.
-- A migration takes as long as it must, whatever limit the host sets, and may read whole tables.
SET LOCAL statement_timeout = 0;
SET LOCAL enable_seqscan = on;
SELECT pg_advisory_xact_lock(1, 0);
