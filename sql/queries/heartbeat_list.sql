-- How each of the jobs $1 is doing. Each says that it runs at least once a minute; job_silences() allows for cron's
-- starting them only every quarter of an hour.
SELECT name, CASE WHEN seen_at IS NULL THEN 'never' WHEN stopped THEN 'stopped'
                  WHEN problem IS NOT NULL THEN 'failing' ELSE 'running' END AS state, seen_at, problem
FROM job_silences($1, 300000) ORDER BY array_position($1, name);
