-- The sources of each tier.
SELECT tier, coalesce(active, 0) AS sources, coalesce(failing, 0) AS sources_failing,
       coalesce(silent, 0) AS sources_silent,
       greatest(0, extract(epoch FROM now() - least(due_at, now())))::float8 AS poll_overdue_seconds
FROM unnest('{high,medium,low,dormant}'::text[]) AS tiers (tier)
LEFT JOIN (SELECT tier, count(*) FILTER (WHERE state = 'active') AS active,
                  count(*) FILTER (WHERE state = 'active' AND failures > 0) AS failing,
                  count(source_silence(source)) AS silent,
                  min(greatest(next_poll_at, held_until, (SELECT paused_until FROM site WHERE name = source.site)))
                      FILTER (WHERE state = 'active' AND next_poll_at < now()) AS due_at
           FROM source WHERE kind <> 'webhook' GROUP BY tier) AS counts USING (tier);
