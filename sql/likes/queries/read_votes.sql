-- The second half of read.sql, for when every count was cached: voter $1, and the entities $2.
SELECT id, (SELECT sum(likes) FROM tally WHERE entity = id) AS likes, liked
FROM unnest($2) AS id, LATERAL (SELECT liked FROM standing WHERE voter = $1 AND entity = id OFFSET 0) AS own;
