-- Gives publisher $1 the secret $2 if it has none, or if $3 is set: the seconds for which the old one still works.
INSERT INTO webhook_secret AS old (source_id, secret)
SELECT id, $2 FROM source WHERE publisher_id = $1 AND kind = 'webhook'
ON CONFLICT (source_id) DO UPDATE
SET secret = $2, issued_at = now(), previous = CASE WHEN $3 > 0 THEN old.secret END,
    previous_until = now() + $3 * interval '1 second'
WHERE $3 IS NOT NULL;
