-- The figures of `tidings status`. A join with site could be planned as a pass over the sources for each site.
SELECT (SELECT count(*) FROM publisher) AS publishers,
       count(*) AS sources,
       count(*) FILTER (WHERE state <> 'active') AS stopped,
       count(*) FILTER (WHERE state = 'active' AND failures > 0) AS failing,
       count(*) FILTER (WHERE state = 'active' AND next_poll_at < now() - interval '10 minutes'
                        AND greatest(next_poll_at, held_until, (SELECT paused_until FROM site WHERE name = source.site))
                            < now() - interval '10 minutes') AS overdue,
       max(polled_at) AS last_poll_at,
       (SELECT count(*) FROM article WHERE published_at > now() - interval '1 day') AS articles_today,
       (SELECT count(*) FROM campaign WHERE generating AND expires_at > now() AND state = 'proposed') AS proposed_alerts,
       count(*) FILTER (WHERE state = 'active' AND tier = 'high') AS high,
       count(*) FILTER (WHERE state = 'active' AND tier = 'medium') AS medium,
       count(*) FILTER (WHERE state = 'active' AND tier = 'low') AS low,
       count(*) FILTER (WHERE state = 'active' AND tier = 'dormant') AS dormant
FROM source WHERE kind <> 'webhook';
