-- Prunes those of the $2 oldest articles that were first seen more than $1 days ago. Ids rise with that time.
-- Gives their number.
WITH old AS (
    SELECT id, publisher_id, url_key, url FROM article
    WHERE id = ANY (ARRAY(SELECT id FROM article ORDER BY id LIMIT $2))
      AND first_seen_at < now() - $1 * interval '1 day'
    FOR UPDATE SKIP LOCKED
), linked AS (
    INSERT INTO pruned_article SELECT * FROM old ON CONFLICT DO NOTHING
)
SELECT count(*) AS pruned, article_bury(array_agg(id)) FROM old;
