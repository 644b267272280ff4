-- Deployment $1's state, and whether its outbox spans more than $2 rows.
SELECT CASE WHEN timeline = wal_timeline() THEN token END AS token, last_click,
       CASE WHEN (SELECT max(id) - min(id) FROM outbox WHERE deployment_id = $1) > $2
            THEN EXISTS (SELECT FROM outbox WHERE deployment_id = $1 OFFSET $2) END AS far_behind
FROM deployment WHERE id = $1;
