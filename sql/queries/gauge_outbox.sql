-- What waits for each Redis deployment that is still written to.
SELECT name AS deployment,
       (SELECT count(*) FROM (SELECT FROM outbox WHERE deployment_id = deployment.id ORDER BY id LIMIT 100000) AS part)
           AS index_backlog
FROM deployment WHERE id IN (SELECT id FROM deployment_listening);
