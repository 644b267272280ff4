-- The counts of the entities $1, and of those among $3 on which voter $2 has voted, with that vote. Each is looked up
-- by itself: left to choose, the planner reads all of a voter's votes, since most voters have few.
SELECT id, (SELECT sum(likes) FROM tally WHERE entity = id) AS likes, false AS liked FROM unnest($1) AS id
UNION ALL
SELECT id, (SELECT sum(likes) FROM tally WHERE entity = id), liked
FROM unnest($3) AS id, LATERAL (SELECT liked FROM standing WHERE voter = $2 AND entity = id OFFSET 0) AS own;
