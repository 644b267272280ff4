-- The sources to poll, most urgent first: of tier $1 and publisher $2, where those are given; with $3, due or not.
SELECT greatest(held_until, (SELECT paused_until FROM site WHERE name = source.site)) > now() AS held, id, claim, site
FROM source
WHERE state = 'active' AND kind <> 'webhook' AND next_poll_at <= CASE WHEN $3 THEN 'infinity' ELSE now() END
  AND ($1 IS NULL OR tier = $1 OR (tier = 'dormant' AND $1 = 'low'))
  AND ($2 IS NULL OR publisher_id = $2)
  AND (leased_until <= now() OR claimed_by NOT IN (SELECT pid FROM pg_stat_get_activity(NULL)))
ORDER BY array_position('{high,medium,low,dormant}', tier), next_poll_at, id;
