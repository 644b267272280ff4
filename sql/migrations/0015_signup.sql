-- The mails that the sign-up form has sent to one inbox, and that nobody has answered (docs/subscribing.md).
CREATE TABLE signup_guard (
    key        uuid PRIMARY KEY, -- the same for ann@ and ann+news@
    asked_at   timestamptz NOT NULL DEFAULT now(),
    unanswered integer NOT NULL DEFAULT 1
);
CREATE INDEX ON signup_guard (asked_at);
