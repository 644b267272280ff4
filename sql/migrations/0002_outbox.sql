-- The outbox, by which each Redis deployment hears of every change to an article.

CREATE TABLE deployment (
    id         integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name       text NOT NULL UNIQUE,
    seen_at    timestamptz NOT NULL, -- when its indexer last ran, to within a minute
    token      text,                 -- Redis holds the same, unless it has lost something
    timeline   text,                 -- ours when the token was written; after a failover we may have lost something
    last_click text
);

CREATE TABLE outbox (
    deployment_id  integer NOT NULL,
    id             bigint GENERATED ALWAYS AS IDENTITY,
    article_id     bigint NOT NULL,
    published_at   timestamptz NOT NULL,
    old_regions    text[], -- where it was before; NULL for a new article
    old_categories text[],
    PRIMARY KEY (deployment_id, id)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000);

CREATE VIEW deployment_listening AS SELECT id FROM deployment WHERE seen_at > now() - interval '3 days';

CREATE FUNCTION wal_timeline() RETURNS text LANGUAGE sql AS $$
    SELECT left(pg_walfile_name(pg_current_wal_lsn()), 8)
$$;

CREATE FUNCTION outbox_register(wanted text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM deployment WHERE name = wanted AND seen_at > now() - interval '2 days') THEN
        UPDATE deployment SET seen_at = now()
        WHERE id = (SELECT id FROM deployment WHERE name = wanted AND seen_at < now() - interval '1 minute'
                    FOR NO KEY UPDATE SKIP LOCKED);
        RETURN;
    END IF;
    -- Waits for the changes under way, which wrote no row for it, so that the build that follows sees them.
    LOCK TABLE publisher, article IN SHARE MODE;
    INSERT INTO deployment (name, seen_at) VALUES (wanted, now())
    ON CONFLICT (name) DO UPDATE SET seen_at = now(), token = NULL WHERE deployment.seen_at <= now() - interval '2 days';
END
$$;

CREATE FUNCTION outbox_articles_added() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO outbox (deployment_id, article_id, published_at)
    SELECT deployment.id, added.id, published_at FROM deployment_listening AS deployment, added;
    RETURN NULL;
END
$$;
CREATE TRIGGER outbox_inserted AFTER INSERT ON article
REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION outbox_articles_added();

CREATE FUNCTION outbox_articles_changed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO outbox (deployment_id, article_id, published_at, old_regions, old_categories)
    SELECT deployment.id, was.id, published_at, regions, categories FROM deployment_listening AS deployment, was;
    RETURN NULL;
END
$$;
CREATE TRIGGER outbox_updated AFTER UPDATE ON article
REFERENCING OLD TABLE AS was FOR EACH STATEMENT EXECUTE FUNCTION outbox_articles_changed();
CREATE TRIGGER outbox_deleted AFTER DELETE ON article
REFERENCING OLD TABLE AS was FOR EACH STATEMENT EXECUTE FUNCTION outbox_articles_changed();

CREATE FUNCTION outbox_publisher_changed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- Waits for articles being added under the old name, which the next statement must see.
    PERFORM FROM publisher WHERE id = NEW.id FOR UPDATE;
    INSERT INTO outbox (deployment_id, article_id, published_at)
    SELECT deployment.id, article.id, published_at FROM deployment_listening AS deployment, article
    WHERE publisher_id = NEW.id;
    RETURN NULL;
END
$$;
CREATE TRIGGER outbox_updated AFTER UPDATE ON publisher FOR EACH ROW
WHEN ((OLD.name, OLD.url, OLD.shows) <> (NEW.name, NEW.url, NEW.shows)
      AND current_setting('tidings.rebuilding', true) IS DISTINCT FROM 'on')
EXECUTE FUNCTION outbox_publisher_changed();
