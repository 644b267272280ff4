-- The hub grants subscription $1 for $2 seconds, if we want it and have lately asked. It is renewed with a fifth left.
-- A lease that ends before the source's next poll brings that forward, unless its server asked for the wait.
WITH its_source AS (
    UPDATE source SET next_poll_at = now() + $2 * interval '1 second'
    WHERE id = (SELECT id FROM source
                WHERE id = (SELECT source_id FROM subscription WHERE id = $1 AND live_until > now())
                  AND failures = 0 AND next_poll_at > now() + $2 * interval '1 second'
                FOR NO KEY UPDATE SKIP LOCKED)
)
UPDATE subscription
SET live_until = now() + $2 * interval '1 second', due_at = now() + greatest($2 * 0.8, 2) * interval '1 second',
    attempts = 0, result = 'verified'
WHERE id = $1 AND source_id IS NOT NULL AND asked_at > now() - interval '1 day'
RETURNING id;
