-- What `tidings doctor` asks of a server. Other roles' sessions show no type, but do show a database.
SELECT current_setting('server_version_num')::integer / 10000 AS release, pg_is_in_recovery() AS is_standby,
       current_setting('transaction_read_only')::boolean AS is_read_only,
       current_setting('fsync')::boolean AS syncs, current_setting('autovacuum')::boolean AS vacuums,
       (extract(epoch FROM clock_timestamp()) * 1000)::bigint AS now_ms,
       (SELECT count(*) FROM pg_stat_activity WHERE datid IS NOT NULL) AS sessions,
       current_setting('max_connections')::integer AS most_sessions;
