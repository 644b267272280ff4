-- Keeps for $6 seconds what origin $1 of site $2 asks: the rules $3, or the problem $4, and a delay of $5 milliseconds.
-- The site's delay is the longest of its origins'. A few expired rows go each time, so the table needs no pruning.
WITH expired AS (
    DELETE FROM robots
    WHERE origin = ANY (ARRAY(SELECT origin FROM robots WHERE expires_at < now() - interval '1 day' AND origin <> $1
                              LIMIT 10 FOR UPDATE SKIP LOCKED))
), saved AS (
    INSERT INTO robots (origin, site, rules, problem, delay_ms, expires_at)
    VALUES ($1, $2, $3, $4, $5, now() + $6 * interval '1 second')
    ON CONFLICT (origin) DO UPDATE SET rules = $3, problem = $4, delay_ms = $5, expires_at = excluded.expires_at
    RETURNING delay_ms, expires_at
)
INSERT INTO site (name, crawl_delay_ms, crawl_delay_until, next_request_at)
SELECT $2, delay_ms, expires_at, clock_timestamp() + delay_ms * interval '1 millisecond'
FROM (SELECT delay_ms, expires_at FROM saved
      UNION ALL SELECT delay_ms, expires_at FROM robots WHERE site = $2 AND origin <> $1 AND expires_at > now()) AS asked
ORDER BY delay_ms DESC LIMIT 1
ON CONFLICT (name) DO UPDATE
SET crawl_delay_ms = excluded.crawl_delay_ms, crawl_delay_until = excluded.crawl_delay_until,
    next_request_at = greatest(site.next_request_at, excluded.next_request_at);
