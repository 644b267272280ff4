-- Counts the messages $2 against the daily caps of subscribers $1, and gives those for whom there was room.
-- A message that is tried again finds itself counted already.
WITH today AS (
    SELECT id, ($2)[array_position($1, id)] AS message, (now() AT TIME ZONE timezone)::date AS day,
           CASE WHEN capped_on = (now() AT TIME ZONE timezone)::date THEN capped ELSE '{}' END AS counted
    FROM subscriber WHERE id = ANY ($1) ORDER BY id FOR NO KEY UPDATE
), allowed AS (
    UPDATE subscriber SET capped_on = day, capped = array_remove(counted, message) || message
    FROM today
    WHERE subscriber.id = ANY ($1) AND subscriber.id = today.id
      AND (daily_cap IS NULL OR cardinality(array_remove(counted, message)) < daily_cap)
    RETURNING subscriber.id
)
SELECT ARRAY(SELECT id FROM allowed ORDER BY id) AS ids;
