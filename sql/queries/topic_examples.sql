-- What to learn language $1 from: labelled articles among the site's newest $2, at most $3 of a category and $4 in
-- all. Corrections come first, then the newest. An article that has a label has no guess among its categories.
WITH recent AS (
    SELECT id, language, categories[1] AS category, corrected IS NOT NULL AS is_corrected,
           num_nonnulls(corrected, ruled, stated, sourced, hinted) > 0 AS is_labelled
    FROM article ORDER BY id DESC LIMIT $2
), ranked AS (
    SELECT id, is_corrected, row_number() OVER (PARTITION BY category ORDER BY is_corrected DESC, id DESC) AS place
    FROM recent WHERE is_labelled AND model_language(language) = $1
)
SELECT language, title, summary, left(content, 1000) AS content, categories, is_corrected
FROM (SELECT id, is_corrected FROM ranked WHERE place <= $3 ORDER BY place, id LIMIT $4) AS chosen,
     LATERAL (SELECT language, title, summary, content, categories FROM article WHERE id = chosen.id OFFSET 0) AS text;
