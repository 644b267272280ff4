-- What /metrics and `tidings watch` need (docs/monitoring.md).

-- The sums of what jobs have counted (app/store/job_counters.h).
CREATE TABLE counter (
    name  text COLLATE "C" PRIMARY KEY,
    value bigint NOT NULL
) WITH (fillfactor = 20);

-- What is wrong, and what the operator has been told of it.
CREATE TABLE trouble (
    key           text COLLATE "C" PRIMARY KEY,
    kind          text COLLATE "C" NOT NULL CHECK (kind IN ('job', 'disk', 'polls', 'source')),
    machine       text,             -- the only one that can see it; NULL if all can
    words         text NOT NULL,
    severity      integer NOT NULL, -- 0 once it is mended
    due_at        timestamptz NOT NULL, -- until then it may pass untold
    told_severity integer NOT NULL DEFAULT 0,
    told_at       timestamptz
);

-- How a source has gone silent, or NULL if it has not. A quiet one answers, but has had nothing new for four days and
-- for longer than its last articles took to come, so neither a long weekend nor a monthly column counts.
CREATE FUNCTION source_silence(it source) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN it.kind = 'webhook' OR it.state = 'paused' THEN NULL
                WHEN it.state = 'retired' THEN CASE WHEN it.failures > 0 THEN 'gone' END
                WHEN it.failures > 0 AND coalesce(it.succeeded_at, it.created_at) < now() - interval '1 day'
                THEN 'failing'
                WHEN cardinality(it.history) >= 5
                     AND greatest(to_timestamp(it.history[1]), it.created_at)
                         < now() - greatest(4 * 86400, it.history[1] - it.history[cardinality(it.history)])
                                   * interval '1 second'
                THEN 'quiet' END
$$;

-- How each of the jobs `names` stands. One that has never run has been silent since the schema last changed. Where
-- they take turns, they are given at least as long as heartbeat_list.sql gives them.
CREATE FUNCTION job_silences(names text[], longest_ms bigint)
RETURNS TABLE (name text, seen_at timestamptz, seconds float8, stopped boolean, problem text) LANGUAGE sql STABLE AS $$
    SELECT wanted, seen_at, extract(epoch FROM silence)::float8,
           silence > greatest(longest_ms * interval '1 millisecond',
                              (SELECT interval '35 minutes' FROM heartbeat
                               WHERE job = 'in turns' AND seen_at > now() - interval '35 minutes')),
           problem
    FROM unnest(names) AS wanted LEFT JOIN heartbeat ON job = wanted,
         LATERAL (SELECT now() - coalesce(seen_at, (SELECT max(applied_at) FROM schema_migration)) AS silence) AS since
$$;

-- The queues that every site has, and any other that has a task. The recursion steps through the index.
CREATE VIEW queue_name AS
WITH RECURSIVE used (name) AS (
    SELECT min(queue) FROM task
    UNION ALL
    SELECT (SELECT min(queue) FROM task WHERE queue > name) FROM used WHERE name IS NOT NULL
)
SELECT name FROM used WHERE name IS NOT NULL
UNION
SELECT unnest('{errands,inbox,search,stories,thumbs}'::text[]);
