-- Pauses campaign $1 if, since it was last resumed, more than $2 in a thousand have bounced or $3 have complained.
UPDATE campaign SET state = 'paused', why_paused = verdict
FROM (
    SELECT CASE WHEN complaints >= 10 AND 1000 * complaints > $3 * tried
                THEN format('%s complaints in %s messages is more than mail.max_complaints', complaints, tried)
                WHEN bounces >= 100 AND 1000 * bounces > $2 * tried
                THEN format('%s bounces in %s messages is more than mail.max_bounces', bounces, tried) END AS verdict
    FROM (SELECT complained - past_complained AS complaints, bounced - past_bounced AS bounces,
                 sent + failed + unknown - past_tried AS tried
          FROM campaign_counted WHERE id = $1 AND (generating OR queued > 0)) AS since
) AS judged
WHERE id = $1 AND state = 'active' AND verdict IS NOT NULL
RETURNING why_paused;
