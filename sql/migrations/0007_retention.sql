-- What is left of pruned articles, the domains that are kept out, and how much of an article is shown.

-- So that a link that was shared still leads to the publisher.
CREATE TABLE pruned_article (
    id           bigint PRIMARY KEY,
    publisher_id bigint NOT NULL REFERENCES publisher ON DELETE CASCADE,
    url_key      uuid NOT NULL,
    url          text NOT NULL
);
CREATE INDEX ON pruned_article (publisher_id);
CREATE INDEX ON pruned_article (url_key);

CREATE TABLE blocked_domain (
    domain     text COLLATE "C" PRIMARY KEY,
    reason     text,
    created_at timestamptz NOT NULL DEFAULT now(),
    removed    bigint NOT NULL DEFAULT 0,
    sweep_from bigint DEFAULT 9223372036854775807 -- its articles above this id are gone; NULL once all are
);

-- Every name under which an address may be blocked: each tail of its host, alone, with the port, and with the first
-- segment of the path, which on some hosts is the writer.
CREATE FUNCTION url_domains(url text) RETURNS text[] LANGUAGE sql IMMUTABLE STRICT AS $$
    SELECT array_agg(array_to_string(labels[first:], '.') || ending)
    FROM regexp_match(lower(url), '^https?://(\[[^]]*\]|[^/?#:]*)(:[0-9]+)?(/[^/?#]+)?') AS parts,
         string_to_array(rtrim(parts[1], '.'), '.') AS labels, generate_subscripts(labels, 1) AS first,
         unnest(ARRAY['', parts[2], parts[3], parts[2] || parts[3]]) AS ending
    WHERE ending IS NOT NULL
$$;

-- Removes articles, and leaves a tombstone for every key that led to one.
CREATE FUNCTION article_bury(ids bigint[]) RETURNS void LANGUAGE sql AS $$
    WITH removed AS (DELETE FROM article WHERE id = ANY (ids) RETURNING url_key, content_key)
    INSERT INTO tombstone (key)
    SELECT key FROM (SELECT unnest(ARRAY[url_key, content_key]) FROM removed
                     UNION SELECT url_key FROM article_alias WHERE article_id = ANY (ids)
                     UNION SELECT guid_key FROM listing WHERE article_id = ANY (ids)) AS keys (key)
    WHERE key IS NOT NULL
    ON CONFLICT DO NOTHING
$$;

-- What the operator sets while the site runs, and what the site keeps for itself.
CREATE TABLE site_option (
    name  text COLLATE "C" PRIMARY KEY,
    value text NOT NULL
);

ALTER TABLE publisher ADD own_limit text NOT NULL DEFAULT 'full' CHECK (own_limit IN ('headlines', 'short', 'full'));

CREATE FUNCTION publisher_limited() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    site_limit text := (SELECT value FROM site_option WHERE name = 'limit');
BEGIN
    NEW.shows := CASE WHEN 'headlines' IN (NEW.own_limit, site_limit) THEN 'headlines'
                      WHEN 'short' IN (NEW.own_limit, site_limit) THEN 'short' ELSE 'full' END;
    RETURN NEW;
END
$$;
CREATE TRIGGER limited BEFORE INSERT OR UPDATE OF own_limit ON publisher
FOR EACH ROW EXECUTE FUNCTION publisher_limited();

-- Building each Redis anew costs less than an outbox row for every article of the archive.
CREATE FUNCTION site_limit(wanted text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(4, id) FROM deployment; -- or an indexer's batch would put a token back
    LOCK TABLE publisher IN SHARE ROW EXCLUSIVE MODE;
    INSERT INTO site_option VALUES ('limit', wanted) ON CONFLICT (name) DO UPDATE SET value = wanted;
    PERFORM set_config('tidings.rebuilding', 'on', true);
    UPDATE publisher SET own_limit = own_limit;
    UPDATE deployment SET token = NULL;
END
$$;
