-- Adds to queue $1 a task about $2, with the key $3, label $4 and payload $5. No row if the key is taken.
INSERT INTO task (queue, subject, key, label, payload) VALUES ($1, $2, $3, $4, $5)
ON CONFLICT (key) WHERE key IS NOT NULL DO NOTHING
RETURNING id;
