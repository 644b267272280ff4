-- By channel: the messages of running campaigns that a sender could take now, and the ids that walks have yet to cover.
SELECT channel, sum(messages)::bigint AS messages
FROM (SELECT subject AS id, label AS provider, (SELECT waiting + flying FROM batch WHERE id = task.id) AS messages
      FROM task
      WHERE queue LIKE 'send.%' AND (state IN ('ready', 'leased') OR (state = 'delayed' AND state_at <= now()))
      UNION ALL
      SELECT campaign_id, service, last_id - after_id FROM campaign_walk
      UNION ALL -- so that a fleet of no senders is started
      SELECT id, '', CASE WHEN kind IN ('campaign', 'alert') THEN (SELECT max(id) - min(id) + 1 FROM subscriber)
                          ELSE 1 END
      FROM campaign WHERE generating AND state = 'active' AND send_at <= now() AND started_at IS NULL) AS work,
     LATERAL (SELECT channel FROM campaign WHERE campaign.id = work.id AND state = 'active' OFFSET 0) AS running
WHERE NOT EXISTS (SELECT FROM provider
                  WHERE name IN (work.provider, concat_ws(':', channel, nullif(work.provider, '')))
                    AND paused_until > now())
GROUP BY channel;
