-- Takes the turn of site $1, whose next is then in $2 milliseconds or after its Crawl-delay. Gives 0, or else the
-- milliseconds to wait. Losing it in a crash does no harm, so it is not flushed to disk.
WITH taken AS (
    INSERT INTO site (name, next_request_at)
    SELECT $1, clock_timestamp() + $2 * interval '1 millisecond' FROM set_config('synchronous_commit', 'off', true)
    ON CONFLICT (name) DO UPDATE
    SET next_request_at = clock_timestamp() + site_delay(site, $2) * interval '1 millisecond'
    WHERE site.paused_until <= now() AND (site.next_request_at <= clock_timestamp() OR site_delay(site, $2) = 0)
    RETURNING name
)
SELECT CASE WHEN EXISTS (SELECT FROM taken) THEN 0
            ELSE greatest(1, (SELECT ceil(1000 * extract(epoch FROM greatest(next_request_at, paused_until, now()) - now()))
                              FROM site WHERE name = $1))
       END::bigint;
