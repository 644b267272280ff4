-- The task with id $1, or else the key $2.
SELECT id, subject, attempts, label, payload, queue, state, result, created_at
FROM task WHERE id = coalesce($1, (SELECT id FROM task WHERE key = $2));
