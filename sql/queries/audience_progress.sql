-- The counts of campaign $1 as they stood at its start, and at the end of each of at most 60 steps that changed them.
WITH extent AS (
    SELECT min(at) AS first,
           (floor(extract(epoch FROM max(at) - min(at)) / 300) + 1)::integer * interval '5 seconds' AS step
    FROM tally WHERE campaign_id = $1 HAVING count(*) > 0
), changes AS (
    SELECT date_bin(step, at, first) + step AS at, sent, delivered, opened, failed FROM tally, extent
    WHERE campaign_id = $1
    UNION ALL
    SELECT first, 0, 0, 0, 0 FROM extent
)
SELECT at, (sum(sum(sent)) OVER so_far)::bigint AS sent, (sum(sum(delivered)) OVER so_far)::bigint AS delivered,
       (sum(sum(opened)) OVER so_far)::bigint AS opened, (sum(sum(failed)) OVER so_far)::bigint AS failed
FROM changes GROUP BY at WINDOW so_far AS (ORDER BY at) ORDER BY at;
