-- The preferences of subscriber $1, as struct preferences holds them.
UPDATE subscriber
SET regions = $2, topics = $3, timezone = $4, alerts = $5, tracked = $6, quiet_from = nullif($7, -1),
    quiet_to = nullif($8, -1), daily_cap = nullif($9, 0), digest_hour = nullif($10, -1)
WHERE id = $1;
