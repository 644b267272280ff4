-- Removes article $1, and leaves a tombstone for every key that led to it.
WITH removed AS (DELETE FROM article WHERE id = $1 RETURNING url_key, content_key)
INSERT INTO tombstone (key)
SELECT key FROM (SELECT unnest(ARRAY[url_key, content_key]) FROM removed
                 UNION SELECT url_key FROM article_alias WHERE article_id = $1
                 UNION SELECT guid_key FROM listing WHERE article_id = $1) AS keys (key)
WHERE key IS NOT NULL
ON CONFLICT DO NOTHING;
