-- Every key, or only $1; those that work come first.
SELECT id, name, hint, scopes, state, created_by, created_at, used_at, expires_at
FROM api_key, LATERAL (VALUES (CASE WHEN revoked_at IS NOT NULL THEN 'revoked'
                                    WHEN expires_at <= now() THEN 'expired' ELSE 'active' END)) AS states (state)
WHERE $1 IS NULL OR id = $1
ORDER BY state <> 'active', id DESC LIMIT 500;
