-- The $3 articles that follow the position ($1, $2).
SELECT * FROM article_shown
WHERE (published_at, id) < ($1, $2)
ORDER BY published_at DESC, id DESC
LIMIT $3;
