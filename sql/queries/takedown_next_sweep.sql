-- A domain whose articles are not all gone. Before its first step this waits for the batches that are being ingested
-- (advisory lock kind 5), which may not have seen the block.
SELECT domain, CASE WHEN sweep_from = 9223372036854775807 THEN pg_advisory_xact_lock(5, 0) END
FROM blocked_domain WHERE sweep_from IS NOT NULL ORDER BY created_at LIMIT 1;
