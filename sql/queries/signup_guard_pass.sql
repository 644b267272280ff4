-- Counts a mail to the inbox $1. No row if it is too soon after the last. No wait is longer than a link's life.
WITH forgotten AS (
    DELETE FROM signup_guard
    WHERE key = ANY (ARRAY(SELECT key FROM signup_guard WHERE asked_at < now() - interval '30 days' AND key <> $1
                           LIMIT 100 FOR UPDATE SKIP LOCKED))
)
INSERT INTO signup_guard AS old (key) VALUES ($1)
ON CONFLICT (key) DO UPDATE SET asked_at = now(), unanswered = least(old.unanswered + 1, 4)
WHERE old.asked_at + (ARRAY['10 minutes', '1 hour', '1 day', '7 days']::interval[])[old.unanswered] <= now()
RETURNING unanswered;
