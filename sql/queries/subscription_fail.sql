-- The request for subscription $1 failed with $2, and the hub asks for $3 seconds of peace.
UPDATE subscription SET result = $2, due_at = greatest(due_at, now() + $3 * interval '1 second')
WHERE id = $1 AND attempts > 0;
