-- The sources with a poll or links due, most urgent first: of tier $1 and publisher $2, where those are given; with $3,
-- due or not.
WITH linked AS MATERIALIZED (SELECT DISTINCT source_id FROM source_link WHERE due_at <= now())
SELECT greatest(held_until, (SELECT paused_until FROM site WHERE name = source.site)) > now() AS held, id, claim, site,
       $3 OR next_poll_at <= now() AS poll, id IN (SELECT source_id FROM linked) AS links
FROM source
WHERE state = 'active' AND kind <> 'webhook'
  AND (next_poll_at <= CASE WHEN $3 THEN 'infinity' ELSE now() END OR id = ANY (ARRAY(SELECT source_id FROM linked)))
  AND ($1 IS NULL OR tier = $1 OR (tier = 'dormant' AND $1 = 'low'))
  AND ($2 IS NULL OR publisher_id = $2)
  AND (leased_until <= now() OR claimed_by NOT IN (SELECT pid FROM pg_stat_get_activity(NULL)))
ORDER BY array_position('{high,medium,low,dormant}', tier), next_poll_at, id;
