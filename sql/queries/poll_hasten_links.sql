-- Makes the links that wait to be tried again due now: those of publisher $1, or all.
UPDATE source_link SET due_at = now()
WHERE id = ANY (ARRAY(SELECT id FROM source_link
                      WHERE due_at > now()
                        AND ($1 IS NULL OR $1 = (SELECT publisher_id FROM source WHERE id = source_id))
                      FOR NO KEY UPDATE SKIP LOCKED));
