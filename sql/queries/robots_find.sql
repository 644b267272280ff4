-- The robots.txt of origin $1, unless it is due to be read again.
SELECT rules, problem, delay_ms, ceil(extract(epoch FROM expires_at - now()))::bigint AS lifetime
FROM robots WHERE origin = $1 AND expires_at > now();
