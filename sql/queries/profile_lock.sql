-- The same, until the transaction ends. With $2 it is made if need be. Without $3 the commit waits for no disk.
WITH made AS (INSERT INTO reader (key) SELECT $1 WHERE $2 ON CONFLICT DO NOTHING RETURNING *),
     found AS (SELECT * FROM reader WHERE key = $1 FOR NO KEY UPDATE)
SELECT *, CASE WHEN NOT $3 THEN set_config('synchronous_commit', 'off', true) END
FROM (TABLE made UNION ALL TABLE found) AS either;
