-- The subscriber with id $1, or else the key $2.
SELECT * FROM subscriber_shown WHERE id = coalesce($1, (SELECT id FROM subscriber WHERE key = $2));
