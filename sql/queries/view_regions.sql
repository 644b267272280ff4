-- The regions that have articles. It skips through the index, two steps a region: ';' sorts just after ':', so one
-- step passes all of a region's categories.
WITH RECURSIVE step AS (
    SELECT min(view) AS view FROM placement
    UNION ALL
    SELECT (SELECT min(view) FROM placement WHERE view > regexp_replace(step.view, ':.*', ';'))
    FROM step WHERE step.view IS NOT NULL
)
SELECT ARRAY(SELECT view FROM step WHERE strpos(view, ':') = 0 ORDER BY view) AS names;
