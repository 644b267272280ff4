-- The last $2 dead letters of queue $1.
SELECT id, subject, attempts, label, NULL::bytea AS payload, queue, state, result, created_at
FROM task WHERE queue = $1 AND state = 'dead' ORDER BY state_at DESC, id DESC LIMIT $2;
