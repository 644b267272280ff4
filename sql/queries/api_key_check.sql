-- Key $1, if it works. Its use is noted at most once a minute.
WITH live AS (
    SELECT id, scopes, used_at FROM api_key
    WHERE token_key = $1 AND revoked_at IS NULL AND coalesce(expires_at > now(), true)
), touched AS (
    UPDATE api_key SET used_at = now() FROM live
    WHERE api_key.id = live.id AND coalesce(live.used_at < now() - interval '1 minute', true)
)
SELECT id, scopes FROM live;
