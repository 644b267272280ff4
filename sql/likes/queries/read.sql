-- The counts of the entities $1, and of those among $3 on which voter $2 has voted, with that vote.
SELECT id, (SELECT sum(likes) FROM tally WHERE entity = id) AS likes, false AS liked FROM unnest($1) AS id
UNION ALL
SELECT s.entity, (SELECT sum(likes) FROM tally WHERE entity = s.entity), liked
FROM standing AS s WHERE voter = $2 AND s.entity = ANY ($3);
