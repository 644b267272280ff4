-- The article with id $1, or at the address whose key is $2. Another address of it counts only if publisher $3, where
-- given, is the article's. Waits for its publisher's turn, as intake_begin.sql does.
SELECT id, pg_advisory_xact_lock(3, (publisher_id % 2147483647)::integer)
FROM article
WHERE id = coalesce($1, (SELECT id FROM article WHERE url_key = $2),
                    (SELECT article_id FROM article_alias WHERE url_key = $2))
  AND ($3 IS NULL OR publisher_id = $3 OR url_key = $2);
