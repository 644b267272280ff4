-- Ends the connection of a worker that holds the deployment named $1 and has kept PostgreSQL waiting for seconds.
SELECT pg_terminate_backend(pid)
FROM pg_locks JOIN pg_stat_activity USING (pid)
WHERE locktype = 'advisory' AND classid = 4 AND objid = (SELECT id FROM deployment WHERE name = $1)::oid AND granted
  AND datname = current_database() AND usename = current_user
  AND wait_event_type = 'Client' AND state_change < now() - interval '3 seconds';
