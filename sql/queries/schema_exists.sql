-- Whether any migration has run here, and where new tables go.
SELECT to_regclass('schema_migration') IS NOT NULL AS found, current_setting('server_encoding') AS encoding,
       quote_ident(current_schema()) AS namespace;
