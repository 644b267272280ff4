-- By channel: the messages of running campaigns that a sender could take now, and the ids that walks have yet to cover.
SELECT channel, sum(messages)::bigint AS messages
FROM (SELECT subject AS id, label AS provider, (SELECT waiting + flying FROM batch WHERE id = task.id) AS messages
      FROM task
      WHERE queue LIKE 'send.%' AND (state IN ('ready', 'leased') OR (state = 'delayed' AND state_at <= now()))
      UNION ALL
      SELECT campaign_id, service, last_id - after_id FROM campaign_walk) AS work,
     LATERAL (SELECT channel FROM campaign WHERE campaign.id = work.id AND state = 'active' OFFSET 0) AS running
WHERE NOT EXISTS (SELECT FROM provider
                  WHERE name IN (work.provider, concat_ws(':', channel, nullif(work.provider, '')))
                    AND paused_until > now())
GROUP BY channel;
