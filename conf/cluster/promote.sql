-- Makes a replica of the news database its primary. As a superuser: psql "$REPLICA" -f promote.sql
-- docs/scaling.md has the steps around it. If it is interrupted, run it again.
--
-- The old primary may have given out ids that this server never heard of. They live on in pages, caches and signed
-- links, so they must never come to mean another article or another subscriber. The server is therefore kept read-only
-- until its sequences have jumped ahead. If more than a million rows can have been lost, add: -v gap=100000000

\set ON_ERROR_STOP on
\set QUIET on
\if :{?gap} \else \set gap 1000000 \endif
SELECT :'gap'::bigint AS gap \gset

DO $$ BEGIN
    IF to_regclass('public.article') IS NULL THEN
        RAISE '"%" is not the news database; name it with dbname=', current_database();
    ELSIF NOT pg_is_in_recovery() AND NOT current_setting('default_transaction_read_only')::boolean THEN
        RAISE 'this server is a primary already';
    ELSIF EXISTS (SELECT FROM pg_stat_wal_receiver WHERE status = 'streaming') THEN
        RAISE 'this replica is still connected to its primary'
        USING HINT = 'Stop the primary. If it is gone, try again after wal_receiver_timeout.';
    END IF;
END $$;

ALTER SYSTEM SET default_transaction_read_only = on;
-- No replica follows it yet, so every write would wait.
ALTER SYSTEM SET synchronous_standby_names = '';
DO $$ BEGIN PERFORM pg_reload_conf(); END $$;
-- The postmaster has read its settings by the time that it passes the signal on to us.
DO $$ BEGIN PERFORM pg_sleep(0.5); END $$;

DO $$ BEGIN
    IF NOT current_setting('default_transaction_read_only')::boolean THEN
        RAISE 'the server has not become read-only; see its log, and try again';
    ELSIF pg_is_in_recovery() THEN
        IF NOT pg_promote(wait_seconds => 3600) THEN
            RAISE 'the server is still replaying its log; try again';
        END IF;
    END IF;
END $$;

-- Only bigint ids are ever shown outside.
BEGIN READ WRITE;
SELECT count(setval(seqrelid, nextval(seqrelid) + :gap)) AS sequences
FROM pg_sequence JOIN pg_class ON pg_class.oid = seqrelid
WHERE relnamespace = 'public'::regnamespace AND seqtypid = 'bigint'::regtype \gset
COMMIT;

ALTER SYSTEM RESET default_transaction_read_only;
DO $$ BEGIN PERFORM pg_reload_conf(); END $$;
\echo Promoted, and :sequences sequences have jumped by :gap. Replication is asynchronous until you set synchronous_standby_names.
