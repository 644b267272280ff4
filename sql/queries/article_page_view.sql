-- The $3 articles of view $4 that follow the position ($1, $2).
-- OFFSET 0 keeps the join a look-up for each row: a generic plan takes LIMIT $3 for a tenth of the table.
SELECT shown.*
FROM placement, LATERAL (SELECT * FROM article_shown WHERE id = article_id OFFSET 0) AS shown
WHERE view = $4 AND (placement.published_at, article_id) < ($1, $2)
ORDER BY placement.published_at DESC, article_id DESC
LIMIT $3;
