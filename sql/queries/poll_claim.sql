-- Claims the sources $1, if their claim counts are still $2, for $3 milliseconds, and with them their sites' turns for
-- $4 milliseconds or their Crawl-delay. A source that must wait for its site comes back with no id; one that is lost
-- has no row.
-- Nothing here waits for a lock, and losing it in a crash costs only a second fetch, so it is not flushed to disk.
WITH wanted AS (
    SELECT position, position = min(position) OVER (PARTITION BY open.site) AS first_of_site, open.*
    FROM unnest($1, $2) WITH ORDINALITY AS asked (id, claim, position),
    LATERAL (SELECT source.id, source.site, site.next_request_at, site_delay(site.*, $4) > 0 AS takes_turns
             FROM source JOIN site ON site.name = source.site
             WHERE source.id = asked.id AND source.claim = asked.claim AND state = 'active' AND paused_until <= now()
               AND held_until <= now()
             FOR NO KEY UPDATE OF source SKIP LOCKED) AS open
), turn AS (
    UPDATE site SET next_request_at = clock_timestamp() + site_delay(site.*, $4) * interval '1 millisecond'
    WHERE name = ANY (ARRAY(SELECT name FROM site
                            WHERE name = ANY (ARRAY(SELECT site FROM wanted WHERE takes_turns))
                              AND next_request_at <= now()
                            FOR NO KEY UPDATE SKIP LOCKED))
    RETURNING name
), won AS (
    UPDATE source
    SET claim = claim + 1, claimed_by = pg_backend_pid(), leased_until = now() + $3 * interval '1 millisecond'
    WHERE id = ANY (ARRAY(SELECT id FROM wanted
                          WHERE NOT takes_turns OR (first_of_site AND site IN (SELECT name FROM turn))))
    RETURNING id, claim, url, site, title, timezone, secret_header, settled, tier_pinned, etag, last_modified, body_key,
              fetched_at, moving_to, guids_suspect, history, failures, tier, kind, recipe
)
SELECT position, ceil(1000 * extract(epoch FROM greatest(next_request_at, now()) - now()))::bigint AS wait_ms, won.*,
       hub, topic, live_until
FROM set_config('synchronous_commit', 'off', true), wanted LEFT JOIN won USING (id)
LEFT JOIN LATERAL (SELECT hub, topic, live_until FROM subscription WHERE source_id = won.id OFFSET 0) AS pushed ON true;
