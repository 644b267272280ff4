-- Subscription $1 has had a push.
UPDATE subscription SET pushed_at = now() FROM set_config('synchronous_commit', 'off', true) WHERE id = $1;
