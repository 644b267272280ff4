-- Notes that migration number $1, the file $2 with checksum $3, is applied.
INSERT INTO schema_migration (version, name, checksum) VALUES ($1, $2, $3);
