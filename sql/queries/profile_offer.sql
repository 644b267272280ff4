-- Lets the code whose key is $1 fetch profile $2's token $3, for $4 seconds.
WITH expired AS (DELETE FROM reader_move WHERE expires_at < now() AND reader_key <> $2)
INSERT INTO reader_move VALUES ($1, $2, $3, now() + $4 * interval '1 second')
ON CONFLICT (reader_key) DO UPDATE SET code_key = $1, expires_at = excluded.expires_at;
