-- Advisory lock kind 2: the list of publishers and sources.
SELECT pg_advisory_xact_lock(2, 0);
