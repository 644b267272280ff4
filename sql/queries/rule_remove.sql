-- Removes rule $1.
DELETE FROM topic_rule WHERE id = $1 RETURNING drops, publisher_id;
