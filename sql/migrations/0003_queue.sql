-- Work that survives a crash, for every queue (app/store/queue.h).

CREATE TABLE task (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    subject    bigint NOT NULL, -- the id of whatever it is about
    created_at timestamptz NOT NULL DEFAULT now(),
    -- When a delay or a lease ends, or when it finished. Ready tasks go in the order of this, then of id.
    state_at   timestamptz NOT NULL DEFAULT '-infinity',
    attempts   integer NOT NULL DEFAULT 0,
    claimed_by integer, -- the worker's backend; the lease ends early if that is gone
    suspect    boolean NOT NULL DEFAULT false, -- it has outlived two workers
    advanced   boolean NOT NULL DEFAULT false, -- this attempt has got somewhere, so its worker's death is forgiven
    key        uuid,
    queue      text COLLATE "C" NOT NULL,
    state      text COLLATE "C" NOT NULL DEFAULT 'ready' CHECK (state IN ('ready', 'delayed', 'leased', 'done', 'dead')),
    label      text,
    result     text,
    payload    bytea
) WITH (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 2000);
CREATE INDEX task_turn ON task (queue, state, state_at, id);
CREATE UNIQUE INDEX task_key ON task (key) WHERE key IS NOT NULL;

-- A function, because each step must see what was committed before it. Advisory lock kind 6: a queue's order.
CREATE FUNCTION task_claim(wanted text, most bigint, most_bytes bigint, lease_ms bigint, most_attempts bigint,
                           in_order boolean, passed_subjects bigint[] = '{}', passed_labels text[] = '{}')
RETURNS SETOF task LANGUAGE plpgsql AS $$
DECLARE
    busy bigint[] := '{}';
BEGIN
    -- Losing a claim in a crash only repeats work that must be safe to repeat.
    PERFORM set_config('synchronous_commit', 'off', true);
    IF in_order THEN
        PERFORM pg_advisory_xact_lock(6, hashtext(wanted));
    END IF;

    UPDATE task SET state = 'ready', state_at = '-infinity'
    WHERE id = ANY (ARRAY(SELECT id FROM task WHERE queue = wanted AND state = 'delayed' AND state_at <= now()
                          LIMIT 1000 FOR UPDATE SKIP LOCKED));
    UPDATE task
    SET state = CASE WHEN advanced OR attempts < most_attempts THEN 'ready' ELSE 'dead' END,
        state_at = CASE WHEN advanced OR attempts < most_attempts THEN '-infinity' ELSE now() END,
        attempts = attempts - advanced::integer,
        suspect = attempts >= 2 AND NOT advanced, result = 'its worker stopped, or took too long'
    WHERE id = ANY (ARRAY(SELECT id FROM task
                          WHERE queue = wanted AND state = 'leased'
                            AND (state_at <= now() OR claimed_by NOT IN (SELECT pid FROM pg_stat_get_activity(NULL)))
                          FOR UPDATE SKIP LOCKED));
    IF in_order THEN
        busy := ARRAY(SELECT DISTINCT subject FROM task WHERE queue = wanted AND state IN ('delayed', 'leased'));
    END IF;

    -- A suspect goes alone, so that if it is what kills workers, it takes no other task with it.
    RETURN QUERY
    WITH open AS (
        SELECT id, suspect, coalesce(length(payload), 0) AS size FROM task
        WHERE queue = wanted AND state = 'ready' AND subject <> ALL (busy)
          AND subject <> ALL (passed_subjects) AND coalesce(label <> ALL (passed_labels), true)
        ORDER BY state_at, id LIMIT most FOR UPDATE SKIP LOCKED
    ), weighed AS (
        SELECT id, row_number() OVER so_far = 1
                   OR (NOT bool_or(suspect) OVER so_far AND sum(size) OVER so_far <= most_bytes) AS fits
        FROM open WINDOW so_far AS (ORDER BY id)
    )
    UPDATE task
    SET state = 'leased', state_at = clock_timestamp() + lease_ms * interval '1 millisecond', attempts = attempts + 1,
        claimed_by = pg_backend_pid(), advanced = false
    WHERE id = ANY (ARRAY(SELECT id FROM weighed WHERE fits))
    RETURNING task.*;
END
$$;
