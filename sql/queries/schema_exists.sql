-- Whether any migration has run here.
SELECT to_regclass('schema_migration') IS NOT NULL AS found, current_setting('server_encoding') AS encoding;
