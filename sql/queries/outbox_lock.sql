-- The deployment named $1, if no other worker has it. Advisory lock kind 4: a Redis deployment.
SELECT id FROM (SELECT id FROM deployment WHERE name = $1 OFFSET 0) AS named WHERE pg_try_advisory_xact_lock(4, id);
