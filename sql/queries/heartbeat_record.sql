-- Notes that the jobs $1 are running. With $2, their problem becomes $3. It waits for no other copy of them.
WITH known AS (
    UPDATE heartbeat SET seen_at = clock_timestamp(), problem = CASE WHEN $2 THEN $3 ELSE problem END
    WHERE job = ANY (ARRAY(SELECT job FROM heartbeat WHERE job = ANY ($1) FOR UPDATE SKIP LOCKED))
)
INSERT INTO heartbeat (job, seen_at, problem)
SELECT name, now(), $3 FROM unnest($1) AS name WHERE NOT EXISTS (SELECT FROM heartbeat WHERE job = name)
ON CONFLICT DO NOTHING;
