-- Up to $2 pictures after $1 that are condemned, being written, or left by a worker that died.
SELECT ARRAY(SELECT name FROM picture WHERE NOT stored AND name > $1 ORDER BY name LIMIT $2) AS names;
