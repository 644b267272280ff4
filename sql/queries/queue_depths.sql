-- Each queue that has a task. The recursion steps through the index from one name to the next.
WITH RECURSIVE queues (name) AS (
    SELECT min(queue) FROM task
    UNION ALL
    SELECT (SELECT min(queue) FROM task WHERE queue > name) FROM queues WHERE name IS NOT NULL
)
SELECT name,
       (SELECT count(*) FROM task WHERE queue = name AND state IN ('ready', 'leased')) AS waiting,
       (SELECT count(*) FROM task WHERE queue = name AND state = 'delayed') AS delayed,
       (SELECT count(*) FROM task WHERE queue = name AND state = 'dead') AS dead,
       (SELECT created_at FROM task WHERE queue = name AND state = 'ready' ORDER BY state_at, id LIMIT 1) AS oldest_at
FROM queues WHERE name IS NOT NULL;
