-- One transaction at a time changes stories. Losing the last in a crash loses its settling too, so it is done again.
SELECT pg_advisory_xact_lock(9, 0), set_config('synchronous_commit', 'off', true);
