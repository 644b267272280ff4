-- Up to $7 sources with ids from $5 to below $6, newest first: those that match the search $1, have the health $2 and
-- the kind $3, and are publisher $4's. NULL matches all.
WITH matching AS NOT MATERIALIZED (
    SELECT source.id, publisher_id, publisher.name AS publisher_name, kind, source.url, title, region, category,
           timezone, CASE WHEN tier_pinned THEN tier END AS tier, tier AS tier_in_force,
           source_health(source) AS health, failures, result, polled_at, succeeded_at,
           CASE WHEN state = 'active' AND kind <> 'webhook'
                THEN greatest(next_poll_at, held_until, (SELECT paused_until FROM site WHERE site.name = source.site))
           END AS next_poll_at
    FROM source JOIN publisher ON publisher.id = publisher_id
    WHERE ($1 IS NULL OR strpos(lower(concat_ws(' ', publisher.name, source.url, title, result)), lower($1)) > 0)
      AND ($2 IS NULL OR source_health(source) = $2) AND ($3 IS NULL OR kind = $3)
)
(SELECT * FROM matching WHERE $4 IS NULL AND id >= $5 AND id < $6 ORDER BY id DESC LIMIT $7)
UNION ALL
-- The sums keep the plan on the publisher's index.
(SELECT * FROM matching WHERE publisher_id = $4 AND id + 0 >= $5 AND id + 0 < $6 ORDER BY id + 0 DESC LIMIT $7)
ORDER BY id DESC;
