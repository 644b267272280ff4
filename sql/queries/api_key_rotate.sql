-- Makes $2 the successor of key $1, with as long a life. The old one works for at most $5 seconds more.
WITH old AS (
    SELECT * FROM api_key WHERE id = $1 AND revoked_at IS NULL AND coalesce(expires_at > now(), true) FOR UPDATE
), ended AS (
    UPDATE api_key SET expires_at = least(expires_at, now() + $5 * interval '1 second') WHERE id = (SELECT id FROM old)
)
INSERT INTO api_key (token_key, hint, name, scopes, created_by, expires_at)
SELECT $2, $3, name, scopes, $4, now() + (expires_at - created_at) FROM old
RETURNING id;
