-- Whether campaign $1 is over, or paused.
SELECT state IN ('cancelled', 'expired') OR coalesce(expires_at <= now(), false) AS over, state = 'paused' AS paused
FROM campaign WHERE id = $1;
