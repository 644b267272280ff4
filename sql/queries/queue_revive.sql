-- Offers queue $1's dead letter $2, or all of them, again.
WITH revived AS (
    UPDATE task SET state = 'ready', state_at = '-infinity', attempts = 0
    WHERE queue = $1 AND state = 'dead' AND ($2 IS NULL OR id = $2)
    RETURNING 1
)
SELECT count(*) FROM revived;
