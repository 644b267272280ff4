-- Adds subscribers, a column in each parameter; lists are joined by line ends. Of those who are there already, it
-- merges
-- the fields and fills in regions and topics that were never chosen. It may end a subscription, and never renews one.
WITH given AS MATERIALIZED (
    SELECT DISTINCT ON (key) *,
           (SELECT state FROM subscriber WHERE subscriber.key = listed.key) AS known_state,
           (SELECT true FROM suppression WHERE suppression.key = listed.key) AS suppressed
    FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18) WITH ORDINALITY
         AS listed (key, kind, service, state, address, push_keys, fields, regions, topics, timezone, alerts, tracked,
                    quiet_from, quiet_to, daily_cap, digest_hour, agreed_at, agreed_via, turn)
    ORDER BY key, state = 'active', turn DESC
), stored AS (
    INSERT INTO subscriber AS old (key, kind, service, state, address, push_keys, fields, regions, topics, timezone,
                                   alerts, tracked, quiet_from, quiet_to, daily_cap, digest_hour, agreed_at, agreed_via,
                                   ended_at)
    SELECT key, kind, service, state, address, push_keys, string_to_array(fields, E'\n'),
           string_to_array(regions, E'\n'), string_to_array(topics, E'\n'), timezone, alerts, tracked,
           nullif(quiet_from, -1), nullif(quiet_to, -1), nullif(daily_cap, 0), nullif(digest_hour, -1),
           coalesce(agreed_at, now()), agreed_via, CASE WHEN state <> 'active' THEN now() END
    FROM given WHERE suppressed IS NULL AND coalesce(known_state, 'active') IN ('active', 'pending')
    ORDER BY turn
    ON CONFLICT (key) DO UPDATE
    SET fields = excluded.fields
                 || ARRAY(SELECT field FROM unnest(old.fields) AS field
                          WHERE split_part(field, '=', 1) <> ALL (SELECT split_part(unnest(excluded.fields), '=', 1))),
        regions = CASE WHEN old.regions = '{}' THEN excluded.regions ELSE old.regions END,
        topics = CASE WHEN old.topics = '{}' THEN excluded.topics ELSE old.topics END,
        state = excluded.state, ended_at = excluded.ended_at, agreed_at = coalesce(old.agreed_at, excluded.agreed_at),
        agreed_via = coalesce(old.agreed_via, excluded.agreed_via)
    WHERE old.state IN ('active', 'pending')
      AND (old.state <> excluded.state OR NOT old.fields @> excluded.fields
           OR (old.regions = '{}' AND excluded.regions <> '{}') OR (old.topics = '{}' AND excluded.topics <> '{}'))
    RETURNING xmax = 0 AS is_new, state
)
SELECT (SELECT count(*) FROM stored WHERE is_new AND state = 'active') AS added,
       (SELECT count(*) FROM stored WHERE NOT is_new AND state = 'active') AS updated,
       (SELECT count(*) FROM given WHERE suppressed OR state <> 'active' OR known_state NOT IN ('active', 'pending'))
           AS kept_out;
