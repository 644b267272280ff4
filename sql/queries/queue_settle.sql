-- Ends the claims on tasks $1, if their attempts are still $2: they go to the states $3, in $4 seconds where that is
-- "delayed", with the results $5 and $6 attempts given back. The state "gone" removes one. Counts those still held.
WITH given AS (
    SELECT * FROM unnest($1, $2, $3, $4, $5, $6) AS given (id, attempts, state, seconds, result, refund)
), changed AS (
    UPDATE task
    SET state = given.state, state_at = now() + given.seconds * interval '1 second', result = given.result,
        attempts = task.attempts - given.refund, suspect = false,
        payload = CASE WHEN given.state <> 'done' THEN payload END
    FROM given
    WHERE task.id = ANY ($1) AND task.id = given.id AND given.state <> 'gone' AND task.attempts = given.attempts
      AND task.state = 'leased' AND claimed_by = pg_backend_pid()
    RETURNING 1
), removed AS (
    DELETE FROM task USING given
    WHERE task.id = ANY ($1) AND task.id = given.id AND given.state = 'gone' AND task.attempts = given.attempts
      AND task.state = 'leased' AND claimed_by = pg_backend_pid()
    RETURNING 1
)
SELECT (SELECT count(*) FROM changed) + (SELECT count(*) FROM removed);
