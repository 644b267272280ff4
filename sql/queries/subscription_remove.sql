-- Removes subscription $1, if it is unwanted.
DELETE FROM subscription WHERE id = $1 AND source_id IS NULL RETURNING id;
