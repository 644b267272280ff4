-- The sources of the publishers with ids from $1 to $2. A link's failure is told if it was the last to be tried, or if
-- it is a whole list (a role other than 0) that is missing.
SELECT source.id, publisher_id, url, title, region, category, timezone, secret_header, tier_pinned, state,
       CASE WHEN state = 'active' AND kind <> 'webhook'
            THEN greatest(next_poll_at, held_until, site.paused_until) END AS next_poll_at,
       polled_at, succeeded_at, failures, source.result, links.*,
       hub, live_until, pushed_at, subscription.result AS hub_result, tier, kind, recipe
FROM source JOIN site ON site.name = source.site LEFT JOIN subscription ON subscription.source_id = source.id,
LATERAL (
    SELECT count(due_at) AS links_waiting,
           count(*) FILTER (WHERE due_at IS NULL AND outcome = 'read') AS links_read,
           count(*) FILTER (WHERE due_at IS NULL AND outcome = 'skipped') AS links_skipped,
           count(*) FILTER (WHERE due_at IS NULL AND outcome = 'failed') AS links_failed,
           (array_agg(CASE WHEN outcome = 'failed' THEN why END
                      ORDER BY role > 0 AND outcome = 'failed' AND tried_at > now() - interval '1 day' DESC,
                               tried_at DESC) FILTER (WHERE outcome IS NOT NULL))[1] AS links_problem
    FROM source_link WHERE source_link.source_id = source.id
) AS links
WHERE publisher_id BETWEEN $1 AND $2
ORDER BY publisher_id, source.id;
