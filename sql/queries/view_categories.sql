-- The categories that have articles in region $1. It skips through the index, one step a category.
WITH RECURSIVE step AS (
    SELECT ($1 || ':') COLLATE "C" AS view
    UNION ALL
    SELECT (SELECT min(view) FROM placement WHERE view > step.view AND view < $1 || ';')
    FROM step WHERE step.view IS NOT NULL
)
SELECT ARRAY(SELECT split_part(view, ':', 2) FROM step WHERE view > $1 || ':' ORDER BY view) AS names;
