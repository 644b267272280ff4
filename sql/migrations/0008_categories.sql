-- What an article's categories rest on, the operator's rules, and the classifier's models.

-- In order of trust; each is NULL or not empty. `categories` is article_categories() of these, so that taking one
-- away uncovers the next.
ALTER TABLE article
    ADD corrected text[], -- by the operator, for this article
    ADD ruled     text[], -- by the operator's rules
    ADD stated    text,   -- by its publisher, in a webhook
    ADD sourced   text[], -- by the settings of the sources that list it
    ADD hinted    text[], -- by its tags and address
    ADD guessed   text[]; -- from its text, and never learnt from

CREATE FUNCTION first_categories(given text[]) RETURNS text[] LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    chosen text[];
    category text;
BEGIN
    FOREACH category IN ARRAY given LOOP
        CONTINUE WHEN category IS NULL OR category = ANY (chosen);
        chosen := chosen || category;
        EXIT WHEN cardinality(chosen) = 3;
    END LOOP;
    RETURN chosen;
END
$$;

-- A correction stands alone, and so does a guess. The usual cases are spelt out, as they then need no call.
CREATE FUNCTION article_categories(corrected text[], ruled text[], stated text, sourced text[], hinted text[],
                                   guessed text[]) RETURNS text[] LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN corrected IS NOT NULL THEN corrected
                WHEN stated IS NULL AND num_nonnulls(ruled, sourced, hinted) < 2
                    THEN (coalesce(ruled, sourced, hinted, guessed, '{general}'))[1:3]
                ELSE first_categories(array_append(ruled, stated) || sourced || hinted) END
$$;

-- A rule holds for an article that matches all of its patterns (app/core/rule.h).
CREATE TABLE topic_rule (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    publisher_id bigint REFERENCES publisher ON DELETE CASCADE,
    url          text,
    title        text,
    tag          text,
    author       text,
    category     text,
    label        text CHECK (label IN ('paywalled', 'sponsored')),
    drops        boolean NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT now()
);

-- A tombstone that a rule left goes with the rule.
ALTER TABLE tombstone ADD rule_id bigint REFERENCES topic_rule ON DELETE CASCADE;
CREATE INDEX ON tombstone (rule_id) WHERE rule_id IS NOT NULL;

-- One row, once there has been a rule.
CREATE TABLE topic_sweep (
    one        boolean PRIMARY KEY DEFAULT true CHECK (one),
    version    bigint NOT NULL, -- of the rules
    sweep_from bigint           -- articles above this id are as the rules have them; NULL once all are
);

CREATE FUNCTION topic_version() RETURNS bigint LANGUAGE sql AS $$
    SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint
$$;

CREATE FUNCTION topic_rules_changed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO topic_sweep (version, sweep_from) VALUES (topic_version(), 9223372036854775807)
    ON CONFLICT (one) DO UPDATE SET version = excluded.version, sweep_from = excluded.sweep_from;
    -- Waits for the batches being ingested under the old rules, so that the sweep sees their articles.
    PERFORM pg_advisory_xact_lock(5, 0);
    RETURN NULL;
END
$$;
-- Not when a rule goes with its publisher, whose articles go too.
CREATE TRIGGER changed AFTER INSERT OR UPDATE OR DELETE ON topic_rule FOR EACH ROW
WHEN (pg_trigger_depth() = 0) EXECUTE FUNCTION topic_rules_changed();

CREATE FUNCTION model_language(tag text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT split_part(coalesce(tag, 'und'), '-', 1)
$$;

-- A row for each language that has had a labelled article. It has weights once there is enough to learn from.
CREATE TABLE topic_model (
    language     text COLLATE "C" PRIMARY KEY,
    fresh        bigint NOT NULL, -- lessons since it was trained
    leased_until timestamptz NOT NULL DEFAULT '-infinity',
    trained_at   timestamptz NOT NULL DEFAULT now(),
    articles     bigint NOT NULL DEFAULT 0, -- that it was trained on
    version      bigint NOT NULL DEFAULT 0,
    format       integer,
    categories   text[] NOT NULL DEFAULT '{}',
    examples     bigint[] NOT NULL DEFAULT '{}', -- of each category
    weights      bytea
);
ALTER TABLE topic_model ALTER weights SET STORAGE EXTERNAL; -- or every poller would wait for it to be unpacked

-- Changes when a rule or a model does; 0 while there has been neither. Being volatile, it sees what was committed
-- while the statement that calls it waited for a lock.
CREATE FUNCTION topic_edition() RETURNS bigint LANGUAGE plpgsql VOLATILE AS $$
BEGIN
    RETURN coalesce((SELECT version FROM topic_sweep WHERE one), 0)
           # coalesce((SELECT bit_xor(version) FROM topic_model), 0);
END
$$;

-- That there is something new to learn. Rows are only added and taken, so that writers of articles never wait here.
CREATE TABLE topic_lesson (
    language text COLLATE "C" NOT NULL,
    lessons  bigint NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000);

CREATE FUNCTION topic_articles_added() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO topic_lesson
    SELECT model_language(language), count(*) FROM added
    WHERE num_nonnulls(corrected, ruled, stated, sourced, hinted) > 0 GROUP BY 1;
    RETURN NULL;
END
$$;
CREATE TRIGGER topic_inserted AFTER INSERT ON article
REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION topic_articles_added();

CREATE FUNCTION topic_article_relabelled() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO topic_lesson
    VALUES (model_language(NEW.language), CASE WHEN OLD.corrected IS DISTINCT FROM NEW.corrected THEN 10 ELSE 1 END);
    RETURN NULL;
END
$$;
CREATE TRIGGER topic_updated AFTER UPDATE OF corrected, ruled, stated, sourced, hinted ON article FOR EACH ROW
WHEN ((OLD.corrected, OLD.ruled, OLD.stated, OLD.sourced, OLD.hinted) IS DISTINCT FROM
      (NEW.corrected, NEW.ruled, NEW.stated, NEW.sourced, NEW.hinted))
EXECUTE FUNCTION topic_article_relabelled();

-- Counts the lessons, and leases a model that is due: one that has a tenth more to learn from, or anything at all
-- after an hour, or that an older release made. None is while the rules are being applied.
CREATE FUNCTION topic_claim(wanted_format bigint, OUT sweeping boolean, OUT due text, OUT due_lessons bigint)
LANGUAGE plpgsql AS $$
BEGIN
    sweeping := EXISTS (SELECT FROM topic_sweep WHERE one AND sweep_from IS NOT NULL);
    IF sweeping OR NOT pg_try_advisory_xact_lock(8, 0) THEN
        RETURN;
    END IF;
    WITH taken AS (DELETE FROM topic_lesson RETURNING language, lessons)
    INSERT INTO topic_model (language, fresh) SELECT language, sum(lessons) FROM taken GROUP BY language
    ON CONFLICT (language) DO UPDATE SET fresh = topic_model.fresh + excluded.fresh;

    UPDATE topic_model SET leased_until = now() + interval '5 minutes'
    WHERE language = (SELECT language FROM topic_model
                      WHERE leased_until < now()
                        AND (fresh >= greatest(10, articles / 10) OR format < wanted_format
                             OR (fresh > 0 AND trained_at < now() - interval '1 hour'))
                      ORDER BY trained_at LIMIT 1)
    RETURNING language, fresh INTO due, due_lessons;
END
$$;
