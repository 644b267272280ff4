-- Corrects each count that differs from its standings, and says how many did. A vote changes both in one transaction,
-- so their difference is the same whatever arrives meanwhile, and nobody has to wait.
SELECT count(tally_add(entity, wrong_by)) FROM (
    SELECT entity, sum(likes)::bigint AS wrong_by FROM (
        SELECT entity, count(*) AS likes FROM standing WHERE liked GROUP BY entity
        UNION ALL SELECT entity, -likes FROM tally
    ) AS both_sides GROUP BY entity
) AS compared WHERE wrong_by <> 0;
