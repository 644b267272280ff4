-- Thumbnails: the pictures that are stored, what each address gave, and the triggers that queue the work.

-- Files are written and deleted only under the row's lock, and only while it says that they are not `stored`. An
-- article takes a picture only under that lock too, and leaves it `stored`. So no file lacks a row, whatever crashes.
CREATE TABLE picture (
    name      text COLLATE "C" PRIMARY KEY,
    bytes     bigint NOT NULL,
    stored    boolean NOT NULL DEFAULT false,
    newest_at timestamptz NOT NULL DEFAULT '-infinity' -- when the newest article to have had it was published
);
CREATE INDEX picture_oldest ON picture (newest_at) INCLUDE (bytes) WHERE stored;
CREATE INDEX picture_unstored ON picture (name) WHERE NOT stored;
CREATE INDEX article_thumbnail ON article (thumbnail) WHERE thumbnail IS NOT NULL;

-- A picture that has lost an article, perhaps its last. Names repeat, so that no two writers wait for each other.
CREATE TABLE picture_orphan (
    id   bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text COLLATE "C" NOT NULL
);

-- What came of fetching a picture or a page, so that it is fetched once (app/store/picture_finding.h).
CREATE TABLE picture_finding (
    key        uuid PRIMARY KEY,
    until      timestamptz NOT NULL,
    claimed_by integer, -- the backend of the worker that is fetching it; the claim ends early if that is gone
    kind       text NOT NULL CHECK (kind IN ('claimed', 'picture', 'link', 'moved', 'refusal', 'failure')),
    detail     text
);
CREATE INDEX ON picture_finding (until);

-- Ready tasks go in the order of state_at, so a time mirrored about 1970 puts the newest article first.
CREATE FUNCTION picture_turn(published_at timestamptz) RETURNS timestamptz LANGUAGE sql STABLE AS $$
    SELECT to_timestamp(-date_part('epoch', published_at))
$$;

CREATE FUNCTION picture_articles_added() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO task (queue, subject, state_at) SELECT 'thumbs', id, picture_turn(published_at) FROM added;
    RETURN NULL;
END
$$;
CREATE TRIGGER picture_inserted AFTER INSERT ON article
REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION picture_articles_added();

-- A picture that was withdrawn goes at once. One that was replaced stays until the job has tried the new one, since
-- some feeds change a signature in the address at every poll.
CREATE FUNCTION picture_article_changed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.image_url IS NULL OR NEW.publisher_id <> OLD.publisher_id THEN
        NEW.thumbnail := NULL;
    END IF;
    INSERT INTO task (queue, subject, state_at, label)
    VALUES ('thumbs', NEW.id, picture_turn(NEW.published_at), 'changed');
    RETURN NEW;
END
$$;
CREATE TRIGGER picture_changed BEFORE UPDATE ON article FOR EACH ROW
WHEN (OLD.image_url IS DISTINCT FROM NEW.image_url OR OLD.publisher_id <> NEW.publisher_id)
EXECUTE FUNCTION picture_article_changed();

CREATE FUNCTION picture_lost() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO picture_orphan (name) VALUES (OLD.thumbnail);
    RETURN NULL;
END
$$;
CREATE TRIGGER picture_replaced AFTER UPDATE ON article FOR EACH ROW
WHEN (OLD.thumbnail IS NOT NULL AND OLD.thumbnail IS DISTINCT FROM NEW.thumbnail) EXECUTE FUNCTION picture_lost();
CREATE TRIGGER picture_deleted AFTER DELETE ON article FOR EACH ROW
WHEN (OLD.thumbnail IS NOT NULL) EXECUTE FUNCTION picture_lost();

CREATE FUNCTION picture_publisher_changed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.shows = 'headlines' THEN
        UPDATE article SET thumbnail = NULL WHERE publisher_id = NEW.id AND thumbnail IS NOT NULL;
    ELSE
        INSERT INTO task (queue, subject, state_at)
        SELECT 'thumbs', id, picture_turn(published_at) FROM article WHERE publisher_id = NEW.id;
    END IF;
    RETURN NULL;
END
$$;
CREATE TRIGGER picture_updated AFTER UPDATE ON publisher FOR EACH ROW
WHEN ((OLD.shows = 'headlines') <> (NEW.shows = 'headlines')) EXECUTE FUNCTION picture_publisher_changed();

-- Gives an article the picture, or none for NULL, if the article still has that image_url and may show one. The
-- picture must be stored, or have just been `written` under its lock. Returns an enum picture_fit.
CREATE FUNCTION picture_attach(wanting bigint, seen_url text, chosen text, written boolean) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
    published timestamptz;
BEGIN
    PERFORM FROM picture WHERE name = chosen AND (stored OR written) FOR UPDATE;
    IF NOT FOUND AND chosen IS NOT NULL THEN
        RETURN 2;
    END IF;
    -- An edit by ingest fails if the row changes under it. It then tries again holding this lock, and we wait.
    PERFORM pg_advisory_xact_lock_shared(5, 0);
    PERFORM FROM publisher
    WHERE id = (SELECT publisher_id FROM article WHERE id = wanting) AND shows <> 'headlines' FOR SHARE;
    IF FOUND THEN
        SELECT published_at INTO published FROM article
        WHERE id = wanting AND image_url IS NOT DISTINCT FROM seen_url FOR NO KEY UPDATE;
    END IF;
    IF published IS NULL THEN
        RETURN 1;
    END IF;
    UPDATE article SET thumbnail = chosen WHERE id = wanting AND thumbnail IS DISTINCT FROM chosen;
    UPDATE picture SET stored = true, newest_at = greatest(newest_at, published)
    WHERE name = chosen AND (NOT stored OR newest_at < published);
    RETURN 0;
END
$$;

-- Takes up to `most` notes of orphans, and marks as not stored those pictures that no article has. A function, because
-- the search for articles must see what was committed while it waited for the locks. Returns how many notes it took.
CREATE FUNCTION picture_condemn(most bigint) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    names text[];
BEGIN
    -- Advisory lock kind 40. Whoever finds no note left knows that no other is still working on one.
    PERFORM pg_advisory_xact_lock(40, 0);
    WITH taken AS (
        DELETE FROM picture_orphan WHERE id = ANY (ARRAY(SELECT id FROM picture_orphan ORDER BY id LIMIT most))
        RETURNING name
    )
    SELECT array_agg(name) INTO names FROM taken;
    PERFORM FROM picture WHERE name = ANY (names) ORDER BY name FOR UPDATE;
    UPDATE picture SET stored = false
    WHERE name = ANY (names) AND stored AND (SELECT id FROM article WHERE thumbnail = picture.name LIMIT 1) IS NULL;
    RETURN coalesce(cardinality(names), 0);
END
$$;

-- What is known of an address, or no row if it is now the caller's to fetch. A picture that has since been deleted is
-- not known.
CREATE FUNCTION picture_finding_claim(wanted uuid, lease_ms bigint) RETURNS SETOF picture_finding
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM set_config('synchronous_commit', 'off', true);
    INSERT INTO picture_finding AS known (key, until, claimed_by, kind)
    VALUES (wanted, now() + lease_ms * interval '1 millisecond', pg_backend_pid(), 'claimed')
    ON CONFLICT (key) DO UPDATE
    SET until = excluded.until, claimed_by = excluded.claimed_by, kind = 'claimed', detail = NULL
    WHERE CASE WHEN known.until <= now() THEN true
               WHEN known.kind = 'claimed' THEN NOT EXISTS (SELECT FROM pg_stat_get_activity(known.claimed_by))
               WHEN known.kind = 'picture' THEN (SELECT stored FROM picture WHERE name = known.detail) IS NOT TRUE
          END;
    IF NOT FOUND THEN
        RETURN QUERY SELECT * FROM picture_finding WHERE key = wanted;
    END IF;
END
$$;
