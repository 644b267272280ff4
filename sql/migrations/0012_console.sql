-- The console: accounts, sessions, keys, the record of changes, and the figures on its front page.

CREATE TABLE account (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name          text COLLATE "C" NOT NULL UNIQUE, -- in lower case
    role          text NOT NULL CHECK (role IN ('admin', 'editor', 'sender')),
    password_hash text NOT NULL,
    created_at    timestamptz NOT NULL DEFAULT now(),
    signed_in_at  timestamptz
);

-- Sessions and keys are long random tokens, so a fingerprint is all the hashing that they need.
CREATE TABLE account_session (
    token_key  uuid PRIMARY KEY,
    account_id bigint NOT NULL REFERENCES account ON DELETE CASCADE,
    seen_at    timestamptz NOT NULL DEFAULT now(), -- to within a minute
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON account_session (account_id);

CREATE TABLE api_key (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    token_key  uuid NOT NULL UNIQUE,
    name       text NOT NULL,
    hint       text NOT NULL, -- its first few characters
    scopes     text[] NOT NULL CHECK (scopes <@ '{read,edit,campaigns,admin}'),
    created_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    used_at    timestamptz,
    expires_at timestamptz,
    revoked_at timestamptz
);

-- Recent attempts to sign in, by account, client or known browser.
CREATE TABLE sign_in_attempt (
    key      uuid PRIMARY KEY,
    attempts integer NOT NULL,
    until    timestamptz NOT NULL
);
CREATE INDEX ON sign_in_attempt (until);

-- Who changed what. It holds names and not references, so that it outlives what it is about.
CREATE TABLE change_record (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    made_at timestamptz NOT NULL DEFAULT now(),
    actor   text NOT NULL,
    action  text NOT NULL,
    subject text,
    detail  text
);

CREATE TABLE heartbeat (
    job     text COLLATE "C" PRIMARY KEY,
    seen_at timestamptz NOT NULL,
    problem text -- why its last run failed
);

-- Counted by `tidings errands`, since a page cannot afford to. Articles go by the hour of their publication.
CREATE TABLE activity_hour (
    hour         timestamptz PRIMARY KEY,
    articles     bigint NOT NULL,
    clicks       bigint NOT NULL,
    delay_median bigint, -- seconds from publication to the feed
    counted_at   timestamptz NOT NULL
);

CREATE INDEX ON click_hour (hour);

CREATE FUNCTION source_health(source source) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN source.state <> 'active' THEN source.state
                WHEN source.failures > 0 THEN 'failing'
                WHEN source.polled_at IS NULL AND source.kind <> 'webhook' THEN 'new' ELSE 'healthy' END
$$;
