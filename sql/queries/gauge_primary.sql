-- How much log the primary has written. A standby in its place refuses this.
SELECT (pg_current_wal_flush_lsn() - '0/0')::bigint AS position;
