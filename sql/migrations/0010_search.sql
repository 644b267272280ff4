-- The search index (app/core/lexeme.h). It is apart from article, so that ingest does not wait for it.

CREATE TABLE article_search (
    article_id   bigint PRIMARY KEY,
    published_at timestamptz NOT NULL,
    words        tsvector NOT NULL
);
CREATE INDEX article_search_newest ON article_search (published_at, article_id);
-- Every search reads the whole pending list, so it is kept short.
CREATE INDEX article_search_words ON article_search USING gin (words) WITH (gin_pending_list_limit = 512);

-- A task's label lists up to 500 articles that are new, changed or gone.
CREATE FUNCTION search_queue(ids bigint[]) RETURNS void LANGUAGE sql STRICT AS $$
    INSERT INTO task (queue, subject, label)
    SELECT 'search', 0, ids[first : first + 499]::text FROM generate_series(1, cardinality(ids), 500) AS first
$$;

CREATE FUNCTION search_articles_touched() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM search_queue(array_agg(id)) FROM touched;
    RETURN NULL;
END
$$;
CREATE TRIGGER search_inserted AFTER INSERT ON article
REFERENCING NEW TABLE AS touched FOR EACH STATEMENT EXECUTE FUNCTION search_articles_touched();
CREATE TRIGGER search_deleted AFTER DELETE ON article
REFERENCING OLD TABLE AS touched FOR EACH STATEMENT EXECUTE FUNCTION search_articles_touched();

CREATE FUNCTION search_articles_changed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM search_queue(array_agg(id))
    FROM (SELECT id, title, summary, author, language, publisher_id, regions, categories, published_at FROM became
          EXCEPT
          SELECT id, title, summary, author, language, publisher_id, regions, categories, published_at FROM was) AS changed;
    RETURN NULL;
END
$$;
CREATE TRIGGER search_updated AFTER UPDATE ON article
REFERENCING OLD TABLE AS was NEW TABLE AS became FOR EACH STATEMENT EXECUTE FUNCTION search_articles_changed();

SELECT search_queue(array_agg(id)) FROM article GROUP BY id / 500;

-- Title before summary, and words that stand close before those far apart. 0 for no words.
CREATE FUNCTION search_score(words tsvector, scoring tsquery, nearness tsquery) RETURNS bigint
LANGUAGE sql IMMUTABLE AS $$
    SELECT (1e6 * (coalesce(ts_rank(words, scoring), 0) + coalesce(ts_rank(words, nearness), 0) / 4))::bigint
$$;
