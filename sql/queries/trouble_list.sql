-- The troubles that machine $1 can see, and which are to be told now. Single sources make one group, which is told of
-- at most daily and reminded of monthly; the rest make another, told at once and reminded of daily.
WITH seen AS (
    SELECT trouble.*, kind = 'source' AS is_minor,
           CASE WHEN severity = 0 THEN 'mended' WHEN severity <= told_severity THEN 'standing'
                WHEN due_at <= now() THEN 'new' ELSE 'recent' END AS state
    FROM trouble WHERE coalesce(machine, $1) = $1 AND severity + told_severity > 0
), pace AS (
    SELECT NOT EXISTS (SELECT FROM trouble WHERE kind = 'source' AND told_at > now() - interval '1 day') AS minor_may
)
SELECT key, kind, words, state,
       state <> 'recent' AND (minor_may OR NOT is_minor)
       AND bool_or(state IN ('new', 'mended')
                   OR (state = 'standing'
                       AND told_at < now() - CASE WHEN is_minor THEN interval '30 days' ELSE interval '1 day' END))
           OVER (PARTITION BY is_minor) AS is_due
FROM seen, pace ORDER BY array_position('{disk,job,polls,source}', kind), key;
