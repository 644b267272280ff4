-- Takes the request that subscription $1 is due for. Unless the hub verifies it, it is due again after a time that
-- doubles from 5 minutes to a day, so a poller that dies loses nothing.
UPDATE subscription
SET asked_at = now(), attempts = attempts + 1, result = 'asked; the hub has yet to verify it',
    due_at = now() + least(interval '5 minutes' * 2 ^ least(attempts, 10), interval '1 day')
WHERE id = $1 AND due_at <= now()
RETURNING id, source_id, hub, topic, token, secret;
