-- The unfinished tasks of each queue. The order keeps the count on the index, where the limit can end it.
SELECT name AS queue, wanted AS state,
       (SELECT count(*) FROM (SELECT FROM task WHERE queue = name AND state = wanted
                              ORDER BY state_at, id LIMIT 100000) AS part) AS queue_tasks
FROM queue_name, unnest('{ready,delayed,leased,dead}'::text[]) AS wanted;
