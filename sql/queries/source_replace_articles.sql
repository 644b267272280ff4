-- Gives the articles listed by publisher $1's source $2, or by all its sources, the regions and categories that their
-- sources have now: the origin's first, then in the order that the sources were added.
WITH touched AS (
    SELECT DISTINCT listing.article_id
    FROM source JOIN listing ON listing.source_id = source.id
    WHERE source.publisher_id = $1 AND ($2 IS NULL OR source.id = $2)
), placed AS (
    SELECT article.id, coalesce(given.regions, '{}') AS regions, given.categories AS sourced
    FROM touched JOIN article ON article.id = touched.article_id,
    LATERAL (
        SELECT array_agg(region ORDER BY rank) FILTER (WHERE first_region AND region IS NOT NULL) AS regions,
               array_agg(category ORDER BY rank) FILTER (WHERE first_category AND category <> 'general') AS categories
        FROM (SELECT region, category, rank,
                     rank = min(rank) OVER (PARTITION BY region) AS first_region,
                     rank = min(rank) OVER (PARTITION BY category) AS first_category
              FROM listing JOIN source ON source.id = listing.source_id,
                   LATERAL (VALUES (CASE WHEN source.id = article.origin_id THEN 0 ELSE source.id END)) AS ranks (rank)
              WHERE listing.article_id = article.id) AS sources
    ) AS given
)
UPDATE article
SET regions = placed.regions, sourced = placed.sourced,
    categories = article_categories(corrected, ruled, stated, placed.sourced, hinted, guessed)
FROM placed
WHERE article.id = placed.id AND (article.regions, article.sourced) IS DISTINCT FROM (placed.regions, placed.sourced);
