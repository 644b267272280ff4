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
