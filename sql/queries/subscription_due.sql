-- For up to $1 hubs' sites, the subscription that has waited longest for a request. Those that are unwanted go if the
-- hub does not have them, or has ignored three requests to end them.
WITH forgotten AS (
    DELETE FROM subscription
    WHERE id = ANY (ARRAY(SELECT id FROM subscription
                          WHERE due_at <= now() AND source_id IS NULL AND (asked_at IS NULL OR attempts >= 3)
                          FOR UPDATE SKIP LOCKED))
    RETURNING id
)
SELECT DISTINCT ON (hub_site) id, hub_site
FROM subscription
WHERE due_at <= now() AND id NOT IN (SELECT id FROM forgotten)
  AND NOT EXISTS (SELECT FROM site WHERE name = hub_site AND paused_until > now())
ORDER BY hub_site, due_at, id LIMIT $1;
