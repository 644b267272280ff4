-- The account of session $1, if that has been used in the last $2 seconds.
WITH live AS (
    SELECT account_id, seen_at FROM account_session
    WHERE token_key = $1 AND expires_at > now() AND seen_at > now() - $2 * interval '1 second'
), touched AS (
    UPDATE account_session SET seen_at = now() FROM live
    WHERE token_key = $1 AND live.seen_at < now() - interval '1 minute'
)
SELECT id, name, role FROM live JOIN account ON id = account_id;
