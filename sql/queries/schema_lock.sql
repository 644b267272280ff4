-- Lets one process migrate at a time. Advisory locks here are (kind, id): kind 1 is the schema.
SELECT pg_advisory_xact_lock(1, 0);
CREATE TABLE IF NOT EXISTS schema_migration (
    version    integer PRIMARY KEY,
    name       text NOT NULL,
    checksum   uuid NOT NULL,
    applied_at timestamptz NOT NULL DEFAULT now()
);
