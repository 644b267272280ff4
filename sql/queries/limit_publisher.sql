-- Limits publisher $1 to $2, unless that is NULL, and gives what holds for it.
WITH changed AS (UPDATE publisher SET own_limit = $2 WHERE id = $1 AND $2 IS NOT NULL RETURNING own_limit, shows)
SELECT own_limit, shows FROM changed UNION ALL SELECT own_limit, shows FROM publisher WHERE id = $1 AND $2 IS NULL;
