-- The secrets of publishers' webhooks. They are kept as they are, since checking a signature needs them.

CREATE TABLE webhook_secret (
    source_id      bigint PRIMARY KEY REFERENCES source ON DELETE CASCADE,
    secret         text NOT NULL,
    issued_at      timestamptz NOT NULL DEFAULT now(),
    previous       text, -- after a rotation
    previous_until timestamptz
);
