-- Whether channel $1 has a subscriber; and one whose digest is due, looked for in each service in turn.
WITH RECURSIVE services (name) AS (
    (SELECT service FROM subscriber WHERE state = 'active' AND kind = channel_audience($1) ORDER BY service LIMIT 1)
    UNION ALL
    SELECT (SELECT service FROM subscriber WHERE state = 'active' AND kind = channel_audience($1) AND service > name
            ORDER BY service LIMIT 1)
    FROM services WHERE name IS NOT NULL
)
SELECT count(name) > 0 AS anyone,
       coalesce(bool_or((SELECT min(digest_at) FROM subscriber
                         WHERE state = 'active' AND kind = channel_audience($1) AND service = name
                           AND digest_at IS NOT NULL) <= now()), false) AS digest_due
FROM services;
