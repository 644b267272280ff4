-- Publishes a restored site's rows again: site_settle() does that only as it names a site, and one with no peers.
DO $$ DECLARE
    was text := (SELECT name FROM home);
    peers text[] := ARRAY(SELECT name FROM peer);
BEGIN
    DELETE FROM home;
    DELETE FROM peer;
    PERFORM site_settle(was) WHERE was IS NOT NULL;
    INSERT INTO peer SELECT unnest(peers);
END $$;
