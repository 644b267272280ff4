-- Removes article $1, which an edit has brought under rule $2. It stays away as long as the rule stands, or a source
-- that words it otherwise would bring it back.
WITH removed AS (DELETE FROM article WHERE id = $1 RETURNING url_key)
INSERT INTO tombstone (key, rule_id)
SELECT key, topic_rule.id
FROM (SELECT url_key FROM removed UNION SELECT url_key FROM article_alias WHERE article_id = $1) AS keys (key),
     topic_rule
WHERE topic_rule.id = $2
ON CONFLICT DO NOTHING;
