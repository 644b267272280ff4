-- The start of view $1's order (the trending one if $2), by the ids that its stories have now: the pins as of number $4,
-- then edition $3. With both NULL, those of this moment. No row if the edition is no longer kept.
-- A story that has stopped trending keeps its place, as 0.
-- Edition 0 is empty. It stands in while `tidings rank` is far behind, as newest first is then the better order.
WITH board AS (
    SELECT edition, stories, scores FROM story_board
    WHERE view = $1 AND trending = $2
      AND coalesce(edition = $3, $2 OR coalesce((SELECT created_at > now() - interval '15 minutes' FROM task
                                                 WHERE queue = 'stories' AND state = 'ready'
                                                 ORDER BY state_at, id LIMIT 1), true))
), chosen AS (
    SELECT * FROM board
    UNION ALL
    SELECT edition, stories, NULL FROM story_edition WHERE view = $1 AND trending = $2 AND edition = $3
    UNION ALL
    SELECT 0, '{}', NULL WHERE coalesce($3 = 0, NOT EXISTS (SELECT FROM board))
), pins AS (
    SELECT coalesce($4, max(greatest(pinned, unpinned)), 0) AS number FROM story_pin
)
SELECT edition, number AS pins, (SELECT max(id) FROM article) AS newest_id,
       ARRAY(SELECT CASE WHEN $2 AND score <= extract(epoch FROM now()) THEN 0 ELSE story_id END
             FROM unnest(ARRAY(SELECT story_id FROM story_pin
                               WHERE NOT $2 AND pinned <= number AND coalesce(unpinned > number, true)
                               ORDER BY pinned DESC) || stories, scores) WITH ORDINALITY AS listed (id, score, place),
                  story_now(listed.id)
             ORDER BY place) AS stories
FROM chosen, pins;
