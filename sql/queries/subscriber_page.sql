-- The first $3 subscribers of kind $1 after the id $2.
SELECT * FROM subscriber_shown WHERE id > $2 AND kind = $1 ORDER BY id LIMIT $3;
