-- Has the next poll of publisher $1's sources, or of all, read the feed even if it has not changed.
UPDATE source SET body_key = NULL, fetched_at = NULL
WHERE id IN (SELECT id FROM source WHERE $1 IS NULL OR publisher_id = $1 FOR NO KEY UPDATE SKIP LOCKED);
