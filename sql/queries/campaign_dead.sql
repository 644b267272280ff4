-- The last $2 dead letters of campaign $1, or of all.
SELECT task.id, subject, label, result, state_at,
       (SELECT waiting FROM batch WHERE batch.id = task.id) AS messages
FROM task
WHERE queue LIKE 'send.%' AND subject BETWEEN coalesce($1, 0) AND coalesce($1, 9223372036854775807) AND state = 'dead'
ORDER BY state_at DESC, task.id DESC LIMIT $2;
