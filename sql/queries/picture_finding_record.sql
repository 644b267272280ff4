-- Ends our claim on the address $1 with a finding of the kind $2 and detail $3, good for $4 seconds. Losing it in a
-- crash costs only a second fetch, so it is not flushed to disk.
UPDATE picture_finding SET kind = $2, detail = $3, until = now() + $4 * interval '1 second', claimed_by = NULL
FROM set_config('synchronous_commit', 'off', true)
WHERE key = $1 AND claimed_by = pg_backend_pid();
