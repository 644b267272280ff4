-- Up to $6 articles before the id $5, the last to come first. They are that with the id $3 or the address $4, or else
-- those of publisher $2 whose titles hold $1; NULL matches all. A search of titles looks at 20,000 articles.
WITH recent AS (
    (SELECT id, title FROM article WHERE $2 IS NULL AND $4 IS NULL AND $3 IS NULL AND id < $5
     ORDER BY id DESC LIMIT CASE WHEN $1 IS NULL THEN $6 ELSE 20000 END)
    UNION ALL
    -- The sums keep the plan on the publisher's index.
    (SELECT id, title FROM article WHERE publisher_id = $2 AND $4 IS NULL AND $3 IS NULL AND id + 0 < $5
     ORDER BY id + 0 DESC LIMIT CASE WHEN $1 IS NULL THEN $6 ELSE 20000 END)
    UNION ALL
    SELECT id, title FROM article WHERE id = $3 OR url_key = $4
)
SELECT article.id, title, article.url, summary, author, language, publisher_id,
       (SELECT name FROM publisher WHERE id = publisher_id) AS publisher_name, published_at, first_seen_at, regions,
       categories, labels, coalesce(story_id, article.id) AS story_id,
       (SELECT coalesce(sum(clicks), 0)::bigint FROM click_hour WHERE article_id = article.id) AS clicks
FROM article
WHERE article.id = ANY (ARRAY(SELECT id FROM recent WHERE $1 IS NULL OR strpos(lower(title), lower($1)) > 0
                             ORDER BY id DESC LIMIT $6))
ORDER BY article.id DESC;
