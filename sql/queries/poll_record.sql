-- Ends claim $2 on source $1 with what the poll found. Unless articles are stored with it ($16), it is not flushed
-- to disk: most polls find nothing new, and losing one in a crash costs only a second fetch.
UPDATE source
SET leased_until = '-infinity', claimed_by = NULL, polled_at = now(), result = $3, failures = $4,
    succeeded_at = CASE WHEN $4 = 0 THEN now() ELSE succeeded_at END,
    next_poll_at = now() + $5 * interval '1 second',
    held_until = CASE WHEN $6 > 0 THEN now() + $6 * interval '1 second' ELSE '-infinity' END,
    state = CASE WHEN $7 THEN 'retired' ELSE state END,
    tier = CASE WHEN tier_pinned THEN tier ELSE $8 END,
    etag = $9, last_modified = $10, body_key = $11, fetched_at = $12, moving_to = $13, guids_suspect = $14,
    history = $15
WHERE id = $1 AND claim = $2 AND CASE WHEN $16 THEN true ELSE set_config('synchronous_commit', 'off', true) = 'off' END;
