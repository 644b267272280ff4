-- The preferences of subscriber $1, as struct preferences holds them, and the field $11 unless that is NULL.
UPDATE subscriber
SET regions = $2, topics = $3, timezone = $4, alerts = $5, tracked = $6, quiet_from = nullif($7, -1),
    quiet_to = nullif($8, -1), daily_cap = nullif($9, 0), digest_hour = nullif($10, -1),
    fields = CASE WHEN $11 IS NULL THEN fields
                  ELSE ARRAY(SELECT field FROM unnest(fields) AS field
                             WHERE split_part(field, '=', 1) <> split_part($11, '=', 1)) || $11 END
WHERE id = $1;
