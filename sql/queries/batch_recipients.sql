-- Those of subscribers $1 who are in one of the states $2, with their regions and topics if $3.
SELECT id, address, push_keys, fields, state = 'active' AS active, tracked, daily_cap,
       CASE WHEN quiet_from <> quiet_to THEN
           CASE WHEN (extract(hour FROM now() AT TIME ZONE timezone) - quiet_from + 24) % 24
                     < (quiet_to - quiet_from + 24) % 24
                THEN next_local_hour(timezone, quiet_to) END
       END AS quiet_until,
       CASE WHEN $3 THEN regions END AS regions, CASE WHEN $3 THEN topics END AS topics
FROM subscriber WHERE id = ANY ($1) AND array_position($2, state) IS NOT NULL ORDER BY id;
