-- Stories and their ranks. A story is the articles with one coalesce(story_id, id); it needs no row of its own.

CREATE INDEX article_story ON article (story_id, published_at, id) WHERE story_id IS NOT NULL;

-- The ids of stories that were merged away, and the story that each is now part of.
CREATE TABLE story_alias (
    id       bigint PRIMARY KEY,
    story_id bigint NOT NULL
);
CREATE INDEX ON story_alias (story_id);

-- The few stories of which there is more to say.
CREATE TABLE story (
    id             bigint PRIMARY KEY,
    hidden         boolean NOT NULL DEFAULT false,
    broke_at       timestamptz, -- when it first became breaking
    breaking_until timestamptz
);

-- Each pinning and unpinning takes a number, so that a reader's later pages have the pins that the first had.
CREATE TABLE story_pin (
    pinned   bigint PRIMARY KEY,
    unpinned bigint,
    story_id bigint NOT NULL -- as it was then
);

-- Attention other than clicks.
CREATE TABLE attention_hour (
    article_id bigint NOT NULL REFERENCES article ON DELETE CASCADE,
    hour       timestamptz NOT NULL,
    clicks     double precision NOT NULL,
    PRIMARY KEY (article_id, hour)
);

-- The clusterer's memory (jobs/rank/profile.h). One writer at a time, so revisions commit in order.
CREATE TABLE story_profile (
    id       bigint PRIMARY KEY,
    revision bigint NOT NULL, -- about the time of the change, in microseconds
    several  boolean NOT NULL, -- articles
    profile  bytea -- NULL once it is merged away
);
CREATE INDEX ON story_profile (several, revision);

-- The best stories of each view, in order (jobs/rank/board.h).
CREATE TABLE story_board (
    view     text COLLATE "C" NOT NULL,
    trending boolean NOT NULL,
    edition  bigint NOT NULL DEFAULT 1,
    stories  bigint[] NOT NULL,
    scores   bigint[] NOT NULL,
    owners   bigint[] NOT NULL,
    PRIMARY KEY (view, trending)
);
-- Compressing them would cost more than all the rest of ranking.
ALTER TABLE story_board ALTER stories SET STORAGE PLAIN, ALTER scores SET STORAGE PLAIN, ALTER owners SET STORAGE PLAIN;

-- Their earlier orders, for readers who are paging through one.
CREATE TABLE story_edition (
    view        text COLLATE "C" NOT NULL,
    trending    boolean NOT NULL,
    edition     bigint NOT NULL,
    replaced_at timestamptz NOT NULL DEFAULT now(),
    stories     bigint[] NOT NULL,
    PRIMARY KEY (view, trending, edition)
);
CREATE INDEX ON story_edition (replaced_at);

CREATE FUNCTION story_board_replaced() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO story_edition (view, trending, edition, stories) VALUES (OLD.view, OLD.trending, OLD.edition, OLD.stories);
    NEW.edition := OLD.edition + 1;
    RETURN NEW;
END
$$;
CREATE TRIGGER replaced BEFORE UPDATE ON story_board FOR EACH ROW WHEN (OLD.stories <> NEW.stories)
EXECUTE FUNCTION story_board_replaced();

-- The planner writes the next three into the queries that use them.

-- The story that an article is in, or that an earlier story is now part of.
CREATE FUNCTION story_now(given bigint) RETURNS TABLE (story_id bigint) LANGUAGE sql STABLE AS $$
    SELECT coalesce((SELECT story_id FROM article WHERE id = given), (SELECT story_id FROM story_alias WHERE id = given),
                    given)
    OFFSET 0
$$;

CREATE FUNCTION story_articles(story bigint) RETURNS SETOF article LANGUAGE sql STABLE AS $$
    SELECT * FROM article WHERE id = story AND story_id IS NULL
    UNION ALL
    SELECT * FROM article WHERE story_id = story
$$;

-- As article_views(), for one view by its name.
CREATE FUNCTION is_in_view(regions text[], categories text[], view text) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT (split_part(view, ':', 2) = '' OR split_part(view, ':', 2) = ANY (categories))
       AND (split_part(view, ':', 1) = ANY (regions || 'all'::text)
            OR strpos(' ' || array_to_string(regions, ' '), ' ' || split_part(view, ':', 1) || '-') > 0)
$$;

-- Work for `tidings rank`: 'cluster' these articles, or only 'rank' their stories again. A task holds up to 100 ids.
CREATE FUNCTION story_queue(work text, ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF cardinality(ids) > 0 THEN
        INSERT INTO task (queue, subject, label, payload)
        SELECT 'stories', 0, work, convert_to(string_agg(id::text, ' '), 'UTF8')
        FROM unnest(ids) WITH ORDINALITY AS given (id, place) GROUP BY (place - 1) / 100 ORDER BY (place - 1) / 100;
    END IF;
END
$$;

-- A change to an article that came longer ago than the longest rank.story_days is not worth the work: pages are read
-- from the articles as they are.
CREATE FUNCTION story_articles_changed() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    since CONSTANT timestamptz := now() - interval '14 days';
BEGIN
    IF TG_OP = 'INSERT' THEN
        PERFORM story_queue('cluster', ARRAY(SELECT id FROM written ORDER BY published_at, id));
    ELSIF TG_OP = 'DELETE' THEN
        PERFORM story_queue('rank', ARRAY(SELECT DISTINCT coalesce(story_id, id) FROM was WHERE first_seen_at > since));
    ELSE
        PERFORM story_queue('cluster', ARRAY(
            SELECT id FROM (SELECT id, title, summary, content, regions, categories, labels, publisher_id
                            FROM written WHERE first_seen_at > since
                            EXCEPT
                            SELECT id, title, summary, content, regions, categories, labels, publisher_id
                            FROM was) AS edited));
    END IF;
    RETURN NULL;
END
$$;
CREATE TRIGGER story_inserted AFTER INSERT ON article
REFERENCING NEW TABLE AS written FOR EACH STATEMENT EXECUTE FUNCTION story_articles_changed();
CREATE TRIGGER story_updated AFTER UPDATE ON article
REFERENCING OLD TABLE AS was NEW TABLE AS written FOR EACH STATEMENT EXECUTE FUNCTION story_articles_changed();
CREATE TRIGGER story_deleted AFTER DELETE ON article
REFERENCING OLD TABLE AS was FOR EACH STATEMENT EXECUTE FUNCTION story_articles_changed();

-- Only when an hour's count has grown by about an eighth, so that few clicks cost a task.
CREATE FUNCTION story_clicked() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM story_queue('rank', ARRAY[NEW.article_id]);
    RETURN NULL;
END
$$;
CREATE TRIGGER story_inserted AFTER INSERT ON click_hour FOR EACH ROW WHEN (NEW.clicks > 1)
EXECUTE FUNCTION story_clicked();
CREATE TRIGGER story_updated AFTER UPDATE ON click_hour FOR EACH ROW
WHEN (floor(8 * ln(1 + NEW.clicks::float8)) <> floor(8 * ln(1 + OLD.clicks::float8))) EXECUTE FUNCTION story_clicked();

-- Advisory lock kind 9: stories. Gives the story's present id, or NULL if it has no article.
CREATE FUNCTION story_mark(given bigint, mark text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    marked bigint;
    number bigint;
BEGIN
    PERFORM pg_advisory_xact_lock(9, 0);
    SELECT story_id INTO marked FROM story_now(given);
    IF NOT EXISTS (SELECT FROM story_articles(marked)) THEN
        RETURN NULL;
    END IF;
    SELECT coalesce(max(greatest(pinned, unpinned)), 0) + 1 INTO number FROM story_pin;
    IF mark IN ('pin', 'unpin') THEN
        UPDATE story_pin SET unpinned = number
        WHERE unpinned IS NULL AND (SELECT present.story_id FROM story_now(story_pin.story_id) AS present) = marked;
    END IF;
    IF mark = 'pin' THEN
        INSERT INTO story_pin (pinned, story_id) VALUES (number, marked);
    ELSIF mark IN ('hide', 'show') THEN
        INSERT INTO story (id, hidden) VALUES (marked, mark = 'hide')
        ON CONFLICT (id) DO UPDATE SET hidden = excluded.hidden;
    END IF;
    RETURN marked;
END
$$;
