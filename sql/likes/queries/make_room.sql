-- Beside the news site, some of whose tables have the same names, we need a namespace (session_path.sql).
DO $$ BEGIN
    IF to_regclass('placement') IS NOT NULL AND to_regnamespace('tidings_likes') IS NULL THEN
        CREATE SCHEMA tidings_likes;
    END IF;
END $$;
