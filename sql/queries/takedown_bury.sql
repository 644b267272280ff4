-- Removes article $1, stored or pruned, and keeps out the address whose key is $2. Gives the id of a pruned one.
WITH forgotten AS (DELETE FROM pruned_article WHERE id = $1 OR url_key = $2 RETURNING id),
     for_good AS (UPDATE tombstone SET rule_id = NULL WHERE key = $2 AND rule_id IS NOT NULL),
     kept_out AS (INSERT INTO tombstone (key) SELECT $2 WHERE $2 IS NOT NULL ON CONFLICT DO NOTHING)
SELECT (SELECT min(id) FROM forgotten) AS pruned_id, article_bury(ARRAY[$1]);
