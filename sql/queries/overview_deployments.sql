-- The Redis deployments, for `tidings status`.
SELECT name, seen_at, (SELECT count(*) FROM outbox WHERE deployment_id = deployment.id) AS waiting
FROM deployment ORDER BY name;
