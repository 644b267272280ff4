-- Link $1 has the outcome $2, if it was tried, for the reason $3. It is due again in $4 milliseconds, unless that is
-- negative. A next page (role 2) that is done with and did not fail is of no further use.
WITH spent AS (DELETE FROM source_link WHERE id = $1 AND role = 2 AND $4 < 0 AND $2 <> 'failed' RETURNING id)
UPDATE source_link
SET outcome = coalesce($2, outcome), why = CASE WHEN $2 IS NULL THEN why ELSE $3 END,
    tried_at = CASE WHEN $2 IS NULL THEN tried_at ELSE clock_timestamp() END,
    due_at = CASE WHEN $4 = 0 THEN due_at WHEN $4 > 0 THEN now() + $4 * interval '1 millisecond' END,
    title = CASE WHEN $4 >= 0 THEN title END, image = CASE WHEN $4 >= 0 THEN image END,
    url = $5, attempts = $6, redirects = $7, etag = $8, last_modified = $9, body_key = $10
WHERE id = $1 AND NOT EXISTS (SELECT FROM spent);
