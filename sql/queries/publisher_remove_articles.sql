-- Removes publisher $1's articles. They leave no tombstones, so adding the publisher again brings them back, and other
-- publishers' feeds that list them are read again, changed or not.
WITH removed AS (DELETE FROM article WHERE publisher_id = $1 RETURNING id)
UPDATE source SET body_key = NULL, fetched_at = NULL
WHERE id = ANY (ARRAY(SELECT DISTINCT source_id FROM listing WHERE article_id = ANY (ARRAY(SELECT id FROM removed))));
