-- The hub denies subscription $1, as $2 tells. We ask again in a day.
UPDATE subscription
SET live_until = NULL, asked_at = NULL, attempts = 0, result = $2,
    due_at = CASE WHEN source_id IS NULL THEN now() ELSE now() + interval '1 day' END
WHERE id = $1;
