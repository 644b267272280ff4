-- Lets the domain $1 in again. Every feed is then read whole, changed or not. No row if it was not blocked.
WITH lifted AS (DELETE FROM blocked_domain WHERE domain = $1 RETURNING 1),
     unread AS (UPDATE source SET body_key = NULL, fetched_at = NULL WHERE EXISTS (SELECT FROM lifted))
SELECT 1 FROM lifted;
