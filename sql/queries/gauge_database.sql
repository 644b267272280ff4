-- The database and its server.
SELECT pg_database_size(current_database()) AS database_size_bytes,
       (SELECT count(*) FROM pg_stat_get_activity(NULL) WHERE datid IS NOT NULL) AS database_connections,
       current_setting('max_connections')::bigint AS database_connections_max,
       (SELECT coalesce(max(pg_current_wal_lsn() - restart_lsn), 0)::bigint FROM pg_replication_slots)
           AS database_slot_kept_bytes;
