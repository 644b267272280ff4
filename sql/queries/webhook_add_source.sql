-- Gives publisher $1 a webhook source, with the key $2, if it has none. It takes the region of the oldest that has one.
INSERT INTO source (publisher_id, kind, url, url_key, site, settled, region)
SELECT publisher_id, 'webhook', publisher.url, $2, site, true, region
FROM source JOIN publisher ON publisher.id = publisher_id
WHERE publisher_id = $1
ORDER BY region IS NULL, source.id LIMIT 1
ON CONFLICT DO NOTHING;
