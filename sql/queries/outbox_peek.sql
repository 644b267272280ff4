-- A row of the outbox of the deployment named $1, if it has any.
SELECT id FROM outbox WHERE deployment_id = (SELECT id FROM deployment WHERE name = $1) ORDER BY id LIMIT 1;
