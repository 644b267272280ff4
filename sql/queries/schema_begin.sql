-- The record of migrations.
CREATE TABLE IF NOT EXISTS schema_migration (
    version    integer PRIMARY KEY,
    name       text NOT NULL,
    checksum   uuid NOT NULL,
    applied_at timestamptz NOT NULL DEFAULT now()
);
