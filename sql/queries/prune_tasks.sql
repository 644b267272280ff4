-- Removes up to $2 tasks that finished more than $1 days ago. Dead letters wait four times as long for a person.
WITH RECURSIVE queues (name) AS (
    SELECT min(queue) FROM task
    UNION ALL
    SELECT (SELECT min(queue) FROM task WHERE queue > name) FROM queues WHERE name IS NOT NULL
), removed AS (
    DELETE FROM task
    WHERE id = ANY (ARRAY(
        SELECT old.id FROM queues, (VALUES ('done', 1), ('dead', 4)) AS kept (state, times),
        LATERAL (SELECT id FROM task
                 WHERE queue = name AND state = kept.state AND state_at < now() - times * $1 * interval '1 day'
                 LIMIT $2 FOR UPDATE SKIP LOCKED) AS old
        LIMIT $2))
    RETURNING 1
)
SELECT count(*) AS pruned FROM removed;
