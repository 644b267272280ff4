-- Batch $1, what its campaign says, and the site's name, which is $2 unless the console has set another.
SELECT campaign_id, marks, subscriber_ids, kind, at_most_once, title, body, url, expires_at,
       coalesce((SELECT value FROM site_option WHERE name = 'name'), $2) AS site_name
FROM batch, LATERAL (SELECT * FROM campaign WHERE id = campaign_id OFFSET 0) AS campaign WHERE batch.id = $1;
