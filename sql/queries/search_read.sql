-- The articles that the task labels $1 list, as they are now. Those that are gone leave the index.
WITH asked AS (
    SELECT DISTINCT unnest(label::bigint[]) AS id FROM unnest($1) AS label
), found AS (
    SELECT id, title, summary, author, language, published_at, publisher_id, regions, categories
    FROM article WHERE id = ANY (ARRAY(SELECT id FROM asked))
), removed AS (
    DELETE FROM article_search WHERE article_id = ANY (ARRAY(SELECT id FROM asked EXCEPT SELECT id FROM found))
)
SELECT * FROM found ORDER BY published_at, id;
