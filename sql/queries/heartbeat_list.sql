-- How each of the jobs $1 is doing. Each says that it runs at least once a minute.
SELECT name, CASE WHEN seen_at IS NULL THEN 'never' WHEN seen_at < now() - interval '5 minutes' THEN 'stopped'
                  WHEN problem IS NOT NULL THEN 'failing' ELSE 'running' END AS state, seen_at, problem
FROM unnest($1) WITH ORDINALITY AS jobs (name, place) LEFT JOIN heartbeat ON job = name
ORDER BY place;
