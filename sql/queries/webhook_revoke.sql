-- Ends all of publisher $1's secrets.
DELETE FROM webhook_secret WHERE source_id = (SELECT id FROM source WHERE publisher_id = $1 AND kind = 'webhook');
