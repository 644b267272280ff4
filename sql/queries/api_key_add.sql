-- $6 is the days that it lasts, or 0 for no end.
INSERT INTO api_key (token_key, hint, name, scopes, created_by, expires_at)
VALUES ($1, $2, $3, $4, $5, now() + nullif($6, 0) * interval '1 day')
RETURNING id;
