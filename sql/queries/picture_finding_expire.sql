-- Deletes up to $1 findings whose time is over.
WITH expired AS (
    DELETE FROM picture_finding
    WHERE key = ANY (ARRAY(SELECT key FROM picture_finding WHERE until < now() LIMIT $1 FOR UPDATE SKIP LOCKED))
    RETURNING 1
)
SELECT count(*) FROM expired;
