-- JSON and page sources, robots.txt and WebSub.

ALTER TABLE site ADD crawl_delay_ms bigint NOT NULL DEFAULT 0,
                 ADD crawl_delay_until timestamptz NOT NULL DEFAULT '-infinity'; -- it lapses with its robots.txt

-- Milliseconds between requests to a site, given ours.
CREATE FUNCTION site_delay(site site, host_delay_ms bigint) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT greatest(host_delay_ms, CASE WHEN site.crawl_delay_until > now() THEN site.crawl_delay_ms END)
$$;

-- What each origin's robots.txt asks of us.
CREATE TABLE robots (
    origin     text COLLATE "C" PRIMARY KEY,
    site       text COLLATE "C" NOT NULL,
    rules      text, -- from robots_pack()
    problem    text, -- why it could not be read, which forbids everything
    delay_ms   bigint NOT NULL,
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON robots (site);
CREATE INDEX ON robots (expires_at);

ALTER TABLE source ADD recipe text,        -- its selectors or field paths, from recipe_pack()
                   ADD secret_header text; -- "Name: value", sent only to the origin of its address

-- What a source's address leads to, and takes a request of its own. A row stays once it is done with, so that its
-- address is fetched only once. These are no tasks of the queue, as they are claimed with their source and its turn.
CREATE TABLE source_link (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    source_id     bigint NOT NULL REFERENCES source ON DELETE CASCADE,
    key           uuid NOT NULL,
    role          smallint NOT NULL, -- enum link_role
    depth         integer NOT NULL,  -- how many requests away from the source's address it is
    listed_at     timestamptz NOT NULL DEFAULT now(),
    walk_began_at timestamptz NOT NULL, -- the poll that led to it
    due_at        timestamptz DEFAULT now(), -- NULL once it is done with
    tried_at      timestamptz,
    attempts      integer NOT NULL DEFAULT 0,
    redirects     integer NOT NULL DEFAULT 0,
    outcome       text CHECK (outcome IN ('read', 'skipped', 'failed')),
    why           text,
    url           text NOT NULL,

    stated_at     timestamptz, -- what the list says of it
    title         text,
    image         text,

    etag          text, -- of a sitemap, as it was last read
    last_modified text,
    body_key      uuid,
    UNIQUE (source_id, key)
);
CREATE INDEX source_link_due ON source_link (source_id, due_at, id) WHERE due_at IS NOT NULL;

-- WebSub. A subscription outlives its source until the hub has been told.
CREATE TABLE subscription (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    source_id  bigint UNIQUE REFERENCES source ON DELETE SET NULL, -- NULL once it is no longer wanted
    hub        text NOT NULL,
    hub_site   text COLLATE "C" NOT NULL,
    topic      text NOT NULL,
    token      text NOT NULL, -- makes the callback's address unguessable
    secret     text NOT NULL,
    due_at     timestamptz NOT NULL DEFAULT now(), -- our next request to the hub
    asked_at   timestamptz, -- NULL before the first, and after a denial
    attempts   integer NOT NULL DEFAULT 0, -- since the hub last verified one
    live_until timestamptz,
    pushed_at  timestamptz,
    result     text NOT NULL DEFAULT 'not asked for yet'
);
CREATE INDEX ON subscription (due_at);

-- Triggers, so that every way of stopping or removing a source leads to an unsubscription.
CREATE FUNCTION subscription_unwanted() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.due_at := now();
    NEW.attempts := 0;
    RETURN NEW;
END
$$;
CREATE TRIGGER unwanted BEFORE UPDATE OF source_id ON subscription FOR EACH ROW
WHEN (NEW.source_id IS NULL AND OLD.source_id IS NOT NULL) EXECUTE FUNCTION subscription_unwanted();

CREATE FUNCTION source_stopped() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE subscription SET source_id = NULL WHERE source_id = NEW.id;
    RETURN NULL;
END
$$;
CREATE TRIGGER stopped AFTER UPDATE OF state, kind ON source FOR EACH ROW
WHEN (NEW.state <> 'active' OR NEW.kind <> OLD.kind) EXECUTE FUNCTION source_stopped();
