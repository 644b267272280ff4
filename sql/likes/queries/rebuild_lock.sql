-- Two rebuilds would each add the same correction. Advisory locks here are (kind, id): kind 2 is this.
SELECT pg_advisory_xact_lock(2, 0);
