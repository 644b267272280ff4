-- Subscribers $1 go to the state $2. Only a complaint replaces an earlier ending.
UPDATE subscriber SET state = $2, ended_at = coalesce(ended_at, now()), confirm_by = NULL
WHERE id = ANY (ARRAY(SELECT id FROM subscriber
                      WHERE id = ANY ($1) AND (state IN ('active', 'pending') OR $2 = 'complained')
                      ORDER BY id FOR NO KEY UPDATE));
