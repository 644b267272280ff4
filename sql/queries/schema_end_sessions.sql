-- Ends the sessions that say, by a lock of kind $1, that they know no version past $2 (session_version.sql).
SELECT count(pg_terminate_backend(pid)) FROM pg_locks JOIN pg_stat_activity USING (pid)
WHERE locktype = 'advisory' AND classid::bigint = $1 AND objid::bigint BETWEEN 1 AND $2 AND objsubid = 2
  AND datname = current_database() AND pid <> pg_backend_pid()
  AND (usename = current_user OR current_setting('is_superuser')::boolean);
