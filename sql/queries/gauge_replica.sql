-- How far this server is behind the primary's position $1. The primary may itself stand in as the replica.
SELECT bytes, CASE WHEN bytes > 0 THEN greatest(0, extract(epoch FROM now() - replayed_at))::float8 END AS seconds
FROM (SELECT CASE WHEN pg_is_in_recovery() THEN greatest(0, $1 - (pg_last_wal_replay_lsn() - '0/0'))::bigint END
                 AS bytes,
             coalesce(pg_last_xact_replay_timestamp(), pg_postmaster_start_time()) AS replayed_at) AS lag;
