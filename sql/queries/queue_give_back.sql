-- Ends this connection's claims in queue $1, and gives back their attempts.
UPDATE task SET state = 'ready', state_at = '-infinity', attempts = attempts - 1
WHERE queue = $1 AND state = 'leased' AND claimed_by = pg_backend_pid();
