-- As queue_add.sql, but only while the source $2 is active and its secret is $6. In a join, the planner may walk the
-- index of all active sources.
INSERT INTO task (queue, subject, key, label, payload)
SELECT $1, $2, $3, $4, $5
WHERE (SELECT secret FROM webhook_secret WHERE source_id = $2) = $6 AND (SELECT state FROM source WHERE id = $2) = 'active'
ON CONFLICT (key) WHERE key IS NOT NULL DO NOTHING
RETURNING id;
