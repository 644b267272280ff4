-- Batch $1, and what its campaign says.
SELECT campaign_id, marks, subscriber_ids, kind, at_most_once, title, body, url, expires_at
FROM batch, LATERAL (SELECT * FROM campaign WHERE id = campaign_id OFFSET 0) AS campaign WHERE batch.id = $1;
