-- A session $2 of $4 seconds for account $1, unless its password is no longer $3. Expired ones go meanwhile.
WITH signed_in AS (
    UPDATE account SET signed_in_at = now() WHERE id = $1 AND password_hash = $3 RETURNING id
), expired AS (
    DELETE FROM account_session WHERE account_id = $1 AND expires_at < now()
)
INSERT INTO account_session (token_key, account_id, expires_at)
SELECT $2, id, now() + $4 * interval '1 second' FROM signed_in
RETURNING account_id;
