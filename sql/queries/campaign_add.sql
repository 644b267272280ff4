-- One row, whatever the audience. No row if the key $1 is taken, or a digest for that channel is being generated.
INSERT INTO campaign (key, request, kind, channel, at_most_once, title, body, url, regions, topics, fields,
                      subscriber_id, story_id, send_at, expires_at, state)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, greatest($14, now()),
        greatest($14, now()) + nullif($15, 0) * interval '1 second', CASE WHEN $16 THEN 'proposed' ELSE 'active' END)
ON CONFLICT DO NOTHING
RETURNING id;
