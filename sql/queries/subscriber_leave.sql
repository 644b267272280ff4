-- Subscriber $1 leaves.
UPDATE subscriber
SET state = CASE WHEN state IN ('active', 'pending') THEN 'left' ELSE state END,
    ended_at = coalesce(ended_at, now()), confirm_by = NULL
WHERE id = $1;
