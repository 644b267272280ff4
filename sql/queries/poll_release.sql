-- Ends claim $2 on source $1 after a request that was not its poll, and holds it for $3 seconds. $4 and $5 are its
-- history and guids_suspect. If its tier becomes $6, its next poll comes at most $7 seconds after the last.
-- Gives whether it has a link due.
UPDATE source
SET leased_until = '-infinity', claimed_by = NULL, history = $4, guids_suspect = $5,
    held_until = CASE WHEN $3 > 0 THEN now() + $3 * interval '1 second' ELSE held_until END,
    tier = CASE WHEN tier_pinned THEN tier ELSE $6 END,
    next_poll_at = CASE WHEN tier_pinned OR tier = $6 THEN next_poll_at
                        ELSE least(next_poll_at, polled_at + $7 * interval '1 second') END
WHERE id = $1 AND claim = $2
RETURNING EXISTS (SELECT FROM source_link WHERE source_id = $1 AND due_at <= now()) AS more;
