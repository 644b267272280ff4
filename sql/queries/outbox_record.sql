-- Notes deployment $1's new token $2, or its last click $3.
UPDATE deployment
SET token = coalesce($2, token), timeline = CASE WHEN $2 IS NULL THEN timeline ELSE wal_timeline() END,
    last_click = coalesce($3, last_click)
WHERE id = $1;
