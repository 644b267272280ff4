-- Several sites: the operator's orders, which travel to all of them, and the links that they travel by.

-- The sites whose rows we subscribe to. Any other row is ours to change.
CREATE TABLE peer (name text COLLATE "C" PRIMARY KEY);

-- An order to void or erase votes. Each site carries it out on its own rows, once, as it hears of it.
CREATE TABLE command (
    id     uuid NOT NULL,
    site   text COLLATE "C" NOT NULL,
    erases boolean NOT NULL,
    voter  uuid CHECK (voter IS NOT NULL OR NOT erases), -- NULL for all
    since  timestamptz NOT NULL,
    until  timestamptz NOT NULL,
    PRIMARY KEY (id, site)
);

CREATE TABLE command_done (
    id    uuid NOT NULL,
    site  text COLLATE "C" NOT NULL,
    votes bigint NOT NULL,
    PRIMARY KEY (id, site)
);

-- A void turns a like into an unlike of the same instant. Deleting it would let an older like count again.
CREATE FUNCTION command_apply(given command, at_site text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    changed bigint;
BEGIN
    INSERT INTO public.command_done VALUES (given.id, at_site, 0) ON CONFLICT DO NOTHING;
    IF NOT FOUND THEN
        RETURN;
    ELSIF given.erases THEN
        DELETE FROM public.vote WHERE voter = given.voter AND site = at_site;
    ELSIF given.voter IS NOT NULL THEN
        UPDATE public.vote SET liked = false
        WHERE voter = given.voter AND site = at_site AND liked AND stamp >= given.since AND stamp < given.until;
    ELSE
        UPDATE public.vote SET liked = false
        WHERE site = at_site AND liked AND stamp >= given.since AND stamp < given.until;
    END IF;
    GET DIAGNOSTICS changed = ROW_COUNT;
    UPDATE public.command_done SET votes = changed WHERE id = given.id AND site = at_site;
END $$;

CREATE FUNCTION command_heard() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM public.command_apply(NEW, coalesce((SELECT name FROM public.home), NEW.site));
    RETURN NULL;
END $$;

CREATE TRIGGER obey AFTER INSERT ON command FOR EACH ROW EXECUTE FUNCTION command_heard();
ALTER TABLE command ENABLE ALWAYS TRIGGER obey;

CREATE FUNCTION site_forget(gone text) RETURNS void LANGUAGE sql AS $$
    DELETE FROM vote WHERE site = gone;
    DELETE FROM entity WHERE site = gone;
    DELETE FROM partner_version WHERE site = gone;
    DELETE FROM command WHERE site = gone;
    DELETE FROM command_done WHERE site = gone;
$$;

-- Makes another site's rows our own. They are then published as ours, so sites that had heard different amounts from
-- a lost one come to agree. Orders that it never heard are carried out on them first.
CREATE FUNCTION site_adopt(gone text, heir text) RETURNS void LANGUAGE sql AS $$
    SELECT command_apply(command, gone) FROM command;
    INSERT INTO command_done SELECT id, heir, votes FROM command_done WHERE site = gone ON CONFLICT DO NOTHING;
    INSERT INTO command SELECT id, heir, erases, voter, since, until FROM command WHERE site = gone
    ON CONFLICT DO NOTHING;
    INSERT INTO entity SELECT id, heir, host, url FROM entity WHERE site = gone ON CONFLICT DO NOTHING;
    INSERT INTO vote AS ours SELECT voter, entity, stamp, liked, heir FROM vote WHERE site = gone
    ON CONFLICT (voter, entity, site) DO UPDATE SET stamp = excluded.stamp, liked = excluded.liked
    WHERE (excluded.stamp, ours.liked) > (ours.stamp, excluded.liked);
    INSERT INTO partner_version AS ours SELECT name, heir, stamp, secret, origins FROM partner_version WHERE site = gone
    ON CONFLICT (name, site) DO UPDATE SET stamp = excluded.stamp, secret = excluded.secret, origins = excluded.origins
    WHERE excluded.stamp > ours.stamp;
    SELECT site_forget(gone);
$$;

-- The slot at which one site keeps its changes for another, and the subscription that reads it.
CREATE FUNCTION link_name(publisher text, subscriber text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN translate('likes_' || publisher || '__' || subscriber, '-', '_');

CREATE VIEW peer_slot AS
SELECT translate(substr(slot_name, length(link_name(home.name, '')) + 1), '_', '-') COLLATE "C" AS name, slot.*
FROM pg_replication_slots AS slot, home
WHERE database = current_database() AND starts_with(slot_name, link_name(home.name, ''));

-- Names this site, and publishes its own rows. Nobody else's are sent on, so nothing goes round in a loop.
CREATE FUNCTION site_settle(wanted text) RETURNS void LANGUAGE plpgsql SET client_min_messages = error AS $$
DECLARE
    before text;
BEGIN
    PERFORM pg_advisory_xact_lock(1, 0);
    SELECT name INTO before FROM home;
    IF before = wanted THEN
        RETURN;
    ELSIF EXISTS (SELECT FROM peer) OR EXISTS (SELECT FROM peer_slot) THEN
        RAISE 'likes.site is "%", but this site is linked to others as "%"; unlink them to rename it', wanted, before;
    END IF;
    LOCK vote IN EXCLUSIVE MODE;
    INSERT INTO home VALUES (wanted) ON CONFLICT (only_row) DO UPDATE SET name = wanted;
    IF before IS NOT NULL THEN
        PERFORM site_adopt(before, wanted);
    END IF;
    DROP PUBLICATION IF EXISTS likes;
    EXECUTE 'CREATE PUBLICATION likes FOR TABLE ' || (
        SELECT string_agg(format('%I WHERE (site = %L)', name, wanted), ', ')
        FROM unnest(ARRAY['vote', 'entity', 'partner_version', 'command', 'command_done']) AS name
    ) || ' WITH (publish = ''insert, update, delete'')';
END $$;

CREATE FUNCTION site_subscribe(other text, address text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    link text := link_name(other, (SELECT name FROM home));
BEGIN
    INSERT INTO peer VALUES (other) ON CONFLICT DO NOTHING;
    IF EXISTS (SELECT FROM pg_subscription WHERE subname = link) THEN
        EXECUTE format('ALTER SUBSCRIPTION %I CONNECTION %L', link, address);
        EXECUTE format('ALTER SUBSCRIPTION %I ENABLE', link);
    ELSE
        PERFORM site_forget(other); -- the first copy brings them all again
        EXECUTE format('CREATE SUBSCRIPTION %I CONNECTION %L PUBLICATION likes WITH (create_slot = false)',
                       link, address);
    END IF;
END $$;

-- It needs no answer from the other site.
CREATE FUNCTION site_unsubscribe(other text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    link text := link_name(other, (SELECT name FROM home));
BEGIN
    IF EXISTS (SELECT FROM pg_subscription WHERE subname = link) THEN
        EXECUTE format('ALTER SUBSCRIPTION %I DISABLE', link);
        EXECUTE format('ALTER SUBSCRIPTION %I SET (slot_name = NONE)', link);
        EXECUTE format('DROP SUBSCRIPTION %I', link);
    END IF;
END $$;

-- Where our log had got to whenever someone looked, which turns a peer's position into seconds on our own clock.
CREATE UNLOGGED TABLE log_mark (
    position pg_lsn PRIMARY KEY,
    seen_at  timestamptz NOT NULL
);
