-- The second half of read.sql, for when every count was cached: voter $1, and the entities $2.
SELECT s.entity AS id, (SELECT sum(likes) FROM tally WHERE entity = s.entity) AS likes, liked
FROM standing AS s WHERE voter = $1 AND s.entity = ANY ($2);
