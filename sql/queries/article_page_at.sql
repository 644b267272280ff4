-- The $3 articles of view $1 from offset $2, each with the view's count up to $4. With none, one row for the count.
WITH newest AS (
    (SELECT published_at, id FROM article WHERE $1 = 'all' ORDER BY 1 DESC, 2 DESC LIMIT $4 + 1)
    UNION ALL
    (SELECT published_at, article_id FROM placement WHERE view = $1 ORDER BY 1 DESC, 2 DESC LIMIT $4 + 1)
)
SELECT total, shown.*
FROM (SELECT least(count(*), $4) AS total FROM newest) AS counted
LEFT JOIN (SELECT id FROM newest ORDER BY published_at DESC, id DESC OFFSET $2 LIMIT $3) AS page ON true
LEFT JOIN LATERAL (SELECT * FROM article_shown WHERE id = page.id OFFSET 0) AS shown ON true
ORDER BY shown.published_at DESC, shown.id DESC;
