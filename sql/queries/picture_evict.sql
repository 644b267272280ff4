-- Takes the oldest pictures, at most $2 and no more than bring the total within $1 bytes, off up to $3 articles. Each
-- is noted as an orphan even if no article has it.
WITH oldest AS (
    SELECT name, sum(bytes) OVER (ORDER BY newest_at, name) - bytes AS freed_before
    FROM (SELECT name, bytes, newest_at FROM picture WHERE stored ORDER BY newest_at LIMIT $2) AS page
), chosen AS (
    INSERT INTO picture_orphan (name)
    SELECT name FROM oldest WHERE freed_before < (SELECT sum(bytes) - $1 FROM picture WHERE stored)
    RETURNING name
), bared AS (
    UPDATE article SET thumbnail = NULL
    WHERE id = ANY (ARRAY(SELECT id FROM article WHERE thumbnail = ANY (ARRAY(SELECT name FROM chosen))
                          LIMIT $3 FOR NO KEY UPDATE SKIP LOCKED))
    RETURNING 1
)
SELECT count(*) FROM bared;
