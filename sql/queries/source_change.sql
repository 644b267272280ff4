-- Changes publisher $1's source $2, or all its sources. NULL leaves a setting as it is, and '' clears it.
WITH changed AS (
    UPDATE source
    SET region = nullif(coalesce($3, region), ''),
        category = nullif(coalesce($4, category), ''),
        timezone = nullif(coalesce($5, timezone), ''),
        tier = coalesce(nullif($6, ''), tier),
        tier_pinned = coalesce($6 <> '', tier_pinned),
        state = coalesce($7, state),
        next_poll_at = CASE WHEN $7 = 'active' OR $6 <> tier THEN least(next_poll_at, now()) ELSE next_poll_at END,
        -- One that is taken up again is read whole, which finds its hub.
        body_key = CASE WHEN $7 <> state THEN NULL ELSE body_key END,
        fetched_at = CASE WHEN $7 <> state THEN NULL ELSE fetched_at END,
        held_until = CASE WHEN $7 = 'active' THEN '-infinity' ELSE held_until END
    WHERE publisher_id = $1 AND ($2 IS NULL OR id = $2)
    RETURNING site
)
UPDATE site SET paused_until = '-infinity' WHERE $7 = 'active' AND name IN (SELECT site FROM changed);
