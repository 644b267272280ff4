-- Removes up to $2 profiles that have not been used for $1 days.
WITH removed AS (
    DELETE FROM reader
    WHERE key = ANY (ARRAY(SELECT key FROM reader WHERE used_at < now() - $1 * interval '1 day'
                           LIMIT $2 FOR UPDATE SKIP LOCKED))
    RETURNING 1
)
SELECT count(*) AS pruned FROM removed;
