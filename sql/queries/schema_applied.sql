-- The migrations applied so far.
SELECT checksum FROM schema_migration ORDER BY version;
