-- Forgets, $2 of each at a time: finished batches and single messages older than $1 days, addresses that were never
-- confirmed, and alerts too old to be repeated. Gives the most that any of those lost.
WITH batches AS (
    DELETE FROM batch
    WHERE id = ANY (ARRAY(SELECT id FROM batch
                          WHERE created_at < now() - $1 * interval '1 day'
                            AND (SELECT id FROM task WHERE task.id = batch.id) IS NULL
                          LIMIT $2 FOR UPDATE SKIP LOCKED))
    RETURNING 1
), messages AS (
    DELETE FROM campaign
    WHERE id = ANY (ARRAY(SELECT id FROM campaign
                          WHERE kind NOT IN ('campaign', 'alert') AND created_at < now() - $1 * interval '1 day'
                            AND send_at < now() - $1 * interval '1 day' AND NOT generating
                            AND NOT EXISTS (SELECT FROM task WHERE queue LIKE 'send.%' AND subject = campaign.id)
                          LIMIT $2 FOR UPDATE SKIP LOCKED))
    RETURNING id
), tallies AS (
    DELETE FROM tally WHERE campaign_id = ANY (ARRAY(SELECT id FROM messages))
), strangers AS (
    DELETE FROM subscriber
    WHERE id = ANY (ARRAY(SELECT id FROM subscriber
                          WHERE state = 'pending' AND created_at < now() - interval '30 days'
                            AND coalesce(asked_at, created_at) < now() - interval '30 days'
                          LIMIT $2 FOR UPDATE SKIP LOCKED))
    RETURNING 1
), alerts AS (
    DELETE FROM alerted_story WHERE created_at < now() - interval '30 days'
)
SELECT greatest((SELECT count(*) FROM batches), (SELECT count(*) FROM messages), (SELECT count(*) FROM strangers));
