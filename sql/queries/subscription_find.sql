-- Subscription $1.
SELECT id, source_id, hub, topic, token, secret FROM subscription WHERE id = $1;
