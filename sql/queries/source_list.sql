-- The sources of the publishers with ids from $1 to $2.
SELECT id, publisher_id, url, title, region, category, timezone, tier_pinned, state,
       CASE WHEN state = 'active' THEN greatest(next_poll_at, held_until, site.paused_until) END AS next_poll_at,
       polled_at, succeeded_at, failures, result, tier
FROM source JOIN site ON site.name = source.site
WHERE publisher_id BETWEEN $1 AND $2
ORDER BY publisher_id, id;
