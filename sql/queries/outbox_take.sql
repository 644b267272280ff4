-- Consumes deployment $1's oldest $2 rows. Gives each of their articles as it is now, with the views that it is in and
-- those that it has left. The columns of article_shown are NULL for one that is gone.
WITH taken AS (
    DELETE FROM outbox
    WHERE deployment_id = $1 AND id = ANY (ARRAY(SELECT id FROM outbox WHERE deployment_id = $1 ORDER BY id LIMIT $2))
    RETURNING id, article_id, published_at, old_regions, old_categories
), changed AS (
    SELECT article_id, published_at AS position_at, count(DISTINCT id) AS row_count,
           array_agg(view) FILTER (WHERE view IS NOT NULL) AS old_views
    FROM taken LEFT JOIN article_views(old_regions, old_categories) ON old_regions IS NOT NULL
    GROUP BY 1, 2
)
SELECT row_count, position_at, article_id,
       ARRAY(SELECT unnest(old_views || 'all'::text) EXCEPT SELECT unnest(views)) AS left_views, shown.*
FROM changed LEFT JOIN LATERAL (
    SELECT *, ARRAY(SELECT view FROM article_views(regions, categories)) || 'all'::text AS views
    FROM article_shown WHERE id = article_id OFFSET 0
) AS shown ON true;
