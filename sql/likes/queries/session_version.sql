-- As sql/queries/session_version.sql, with locks of kind 11. The table in view may still be the news site's.
SELECT CASE WHEN bool_or(name = '0001_votes.sql') THEN count(*) ELSE 0 END, pg_advisory_lock_shared(11, $1)
FROM schema_migration;
