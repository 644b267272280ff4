-- The messages of subscriber $1, and the state of each one's task if it still has one.
SELECT campaign_id, (SELECT title FROM campaign WHERE id = campaign_id) AS title, created_at,
       get_byte(marks, array_position(subscriber_ids, $1) - 1) AS mark,
       (SELECT state FROM task WHERE id = batch.id) AS task_state
FROM batch WHERE int8range(low_id, high_id, '[]') @> $1 AND $1 = ANY (subscriber_ids)
ORDER BY created_at, campaign_id;
