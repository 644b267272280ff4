-- The views that have articles, in order. It skips through the index, one step a view.
WITH RECURSIVE step AS (
    SELECT min(view) AS view FROM placement
    UNION ALL
    SELECT (SELECT min(view) FROM placement WHERE view > step.view) FROM step WHERE step.view IS NOT NULL
)
SELECT ARRAY(SELECT view FROM step WHERE view IS NOT NULL
             UNION ALL SELECT 'all' WHERE EXISTS (SELECT FROM article) ORDER BY 1) AS names;
