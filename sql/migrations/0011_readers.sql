-- Anonymous readers' profiles (app/store/profile.h).

CREATE TABLE reader (
    key                 uuid PRIMARY KEY, -- a hash of the token in the cookie
    created_at          timestamptz NOT NULL DEFAULT now(),
    used_at             timestamptz NOT NULL DEFAULT now(), -- to within a day
    taste_at            timestamptz NOT NULL DEFAULT now(),
    learns              boolean NOT NULL DEFAULT true,
    followed_topics     text[] NOT NULL DEFAULT '{}',
    followed_publishers text[] NOT NULL DEFAULT '{}',
    followed_words      text[] NOT NULL DEFAULT '{}',
    muted_topics        text[] NOT NULL DEFAULT '{}',
    muted_publishers    text[] NOT NULL DEFAULT '{}',
    muted_words         text[] NOT NULL DEFAULT '{}',
    languages           text[] NOT NULL DEFAULT '{}',
    saved               bigint[] NOT NULL DEFAULT '{}',
    opened              bigint[] NOT NULL DEFAULT '{}',
    taste_names         text[] NOT NULL DEFAULT '{}', -- a topic, or "#" and a publisher's id
    taste_weights       bigint[] NOT NULL DEFAULT '{}' -- in thousandths
) WITH (fillfactor = 80);
CREATE INDEX ON reader (used_at);

-- A code by which another device joins a profile.
CREATE TABLE reader_move (
    code_key   uuid PRIMARY KEY,
    reader_key uuid NOT NULL UNIQUE REFERENCES reader ON DELETE CASCADE,
    token      text NOT NULL,
    expires_at timestamptz NOT NULL
);
