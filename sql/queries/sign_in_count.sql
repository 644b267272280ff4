-- Counts an attempt against $1, in a window of $3 seconds. Past $2 attempts, gives the seconds that are left of it.
WITH expired AS (
    DELETE FROM sign_in_attempt
    WHERE key = ANY (ARRAY(SELECT key FROM sign_in_attempt WHERE until < now() AND key <> $1
                           LIMIT 100 FOR UPDATE SKIP LOCKED))
)
INSERT INTO sign_in_attempt AS old VALUES ($1, 1, now() + $3 * interval '1 second')
ON CONFLICT (key) DO UPDATE
SET attempts = CASE WHEN old.until < now() THEN 1 ELSE old.attempts + 1 END,
    until = CASE WHEN old.until < now() THEN excluded.until ELSE old.until END
RETURNING CASE WHEN attempts > $2 THEN greatest(1, ceil(extract(epoch FROM until - now())))::bigint ELSE 0 END AS wait;
