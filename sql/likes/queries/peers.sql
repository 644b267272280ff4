-- How each link is doing, both ways. It also leaves a mark, from which a later look can tell a peer's lag in seconds.
WITH marked AS (
    INSERT INTO log_mark SELECT pg_current_wal_flush_lsn(), now()
    WHERE EXISTS (SELECT FROM peer_slot WHERE wal_status <> 'lost') ON CONFLICT DO NOTHING
), passed AS (
    DELETE FROM log_mark WHERE position <= (SELECT min(confirmed_flush_lsn) FROM peer_slot)
)
SELECT name,
       CASE WHEN subscription.oid IS NULL THEN 'none'
            WHEN NOT EXISTS (SELECT FROM pg_stat_subscription WHERE subid = subscription.oid AND relid IS NULL
                                                                AND received_lsn IS NOT NULL) THEN 'down'
            WHEN tables_copied < tables THEN 'copying'
            ELSE 'up' END AS receiving,
       CASE WHEN slot_name IS NULL THEN 'none' WHEN wal_status = 'lost' THEN 'lost' WHEN active THEN 'up'
            ELSE 'down' END AS sending,
       greatest(pg_current_wal_flush_lsn() - confirmed_flush_lsn, 0)::bigint AS lag_bytes,
       greatest(pg_current_wal_flush_lsn() - restart_lsn, 0)::bigint AS kept_bytes,
       (SELECT extract(epoch FROM now() - seen_at)::float8 FROM log_mark WHERE position > confirmed_flush_lsn
        ORDER BY position LIMIT 1) AS lag_seconds,
       tables, tables_copied,
       (SELECT sync_error_count FROM pg_stat_subscription_stats WHERE subid = subscription.oid) AS failed_copies
FROM peer FULL JOIN peer_slot USING (name)
LEFT JOIN (SELECT oid, subname FROM pg_subscription) AS subscription
    ON subname = link_name(name, (SELECT name FROM home))
CROSS JOIN LATERAL (SELECT count(*) AS tables, count(*) FILTER (WHERE srsubstate = 'r') AS tables_copied
                    FROM pg_subscription_rel WHERE srsubid = subscription.oid) AS copy
ORDER BY name;
