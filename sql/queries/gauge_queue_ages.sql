-- How long ago the next task of each queue was added; 0 if none is ready.
SELECT name AS queue,
       coalesce((SELECT extract(epoch FROM now() - created_at)::float8 FROM task
                 WHERE queue = name AND state = 'ready' ORDER BY state_at, id LIMIT 1), 0) AS queue_age_seconds
FROM queue_name;
