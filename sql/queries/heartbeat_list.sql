-- How each of the jobs $1 is doing. Each says that it runs at least once a minute; but where they take turns, cron may
-- start them only every quarter of an hour, and miss once.
WITH allowed AS (
    SELECT CASE WHEN EXISTS (SELECT FROM heartbeat WHERE job = 'in turns' AND seen_at > now() - interval '35 minutes')
                THEN interval '35 minutes' ELSE interval '5 minutes' END AS silence
)
SELECT name, CASE WHEN seen_at IS NULL THEN 'never' WHEN seen_at < now() - silence THEN 'stopped'
                  WHEN problem IS NOT NULL THEN 'failing' ELSE 'running' END AS state, seen_at, problem
FROM allowed, unnest($1) WITH ORDINALITY AS jobs (name, place) LEFT JOIN heartbeat ON job = name
ORDER BY place;
