-- Makes the standings agree with the votes. The first statement is only a quick way to do most of it when they have
-- all been dropped; the second takes each voter's lock, so it is right while votes arrive.
INSERT INTO standing
SELECT DISTINCT ON (voter, entity) voter, entity, stamp, liked FROM vote
WHERE NOT EXISTS (SELECT FROM standing AS s WHERE s.voter = vote.voter AND s.entity = vote.entity)
ORDER BY voter, entity, stamp DESC, liked
ON CONFLICT DO NOTHING;

SELECT count(standing_mend(voter, entity))
FROM (SELECT DISTINCT ON (voter, entity) * FROM vote ORDER BY voter, entity, stamp DESC, liked) AS latest
FULL JOIN standing USING (voter, entity)
WHERE (latest.stamp, latest.liked) IS DISTINCT FROM (standing.stamp, standing.liked);
