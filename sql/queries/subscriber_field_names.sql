-- The names of the fields that the next $3 subscribers of kind $1 after the id $2 have, and the last one's id.
WITH page AS (SELECT id, fields FROM subscriber WHERE id > $2 AND kind = $1 ORDER BY id LIMIT $3)
SELECT (SELECT max(id) FROM page) AS last_id,
       ARRAY(SELECT DISTINCT split_part(unnest(fields), '=', 1) COLLATE "C" FROM page ORDER BY 1) AS names;
