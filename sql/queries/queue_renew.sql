-- Extends to $4 ms from now the claim on task $1, if it is still attempt $2 of backend $3 or of ours. $5: it advanced.
UPDATE task
SET state_at = clock_timestamp() + $4 * interval '1 millisecond', claimed_by = pg_backend_pid(),
    advanced = advanced OR $5
WHERE id = $1 AND attempts = $2 AND state = 'leased' AND claimed_by IN ($3, pg_backend_pid())
RETURNING id;
