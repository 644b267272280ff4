-- Votes, which are the truth, and the counts derived from them.
--
-- Replicated rows reach these triggers too, with an empty search_path, so functions name their tables in full. No
-- replicated key comes from a sequence, and each ends in the site that alone writes the row.

-- This site's name.
CREATE TABLE home (
    name     text NOT NULL,
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row)
);

-- What a voter last said of an entity at one site.
CREATE TABLE vote (
    voter  uuid NOT NULL,
    entity uuid NOT NULL,
    stamp  timestamptz NOT NULL,
    liked  boolean NOT NULL,
    site   text COLLATE "C" NOT NULL,
    PRIMARY KEY (voter, entity, site)
);

-- The address under which a site first heard of an entity, whose id is a hash of what its spellings share.
CREATE TABLE entity (
    id   uuid NOT NULL,
    site text COLLATE "C" NOT NULL,
    host text COLLATE "C" NOT NULL, -- backwards and ending in a dot, so that a domain's hosts are one range
    url  text NOT NULL,
    PRIMARY KEY (id, site)
);
CREATE INDEX entity_by_host ON entity (host);

-- Derived: the vote that counts, which is the voter's latest at any site. Of two at one instant, an unlike.
-- Its row is also the lock on that voter and entity. An advisory lock would be cheaper, but a peer's first copy and a
-- large void are each one transaction, and would need millions of them.
CREATE TABLE standing (
    voter     uuid NOT NULL,
    entity    uuid NOT NULL,
    stamp     timestamptz NOT NULL,
    liked     boolean NOT NULL,
    was_liked boolean NOT NULL DEFAULT false, -- so that an upsert can say what it changed
    PRIMARY KEY (voter, entity)
);
CREATE INDEX standing_by_time ON standing (stamp) WHERE liked;

-- Derived: an entity's likes are the sum of its rows. A voter takes any row that is free, or else makes one. So
-- nobody waits, and an entity has only as many rows as it has had voters at one instant.
CREATE TABLE tally (
    entity uuid NOT NULL,
    slot   bigint GENERATED ALWAYS AS IDENTITY,
    likes  integer NOT NULL,
    PRIMARY KEY (entity, slot)
) WITH (fillfactor = 70);

CREATE FUNCTION tally_add(of_entity uuid, change bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE public.tally SET likes = likes + change
    WHERE entity = of_entity
      AND slot = (SELECT slot FROM public.tally WHERE entity = of_entity LIMIT 1 FOR UPDATE SKIP LOCKED);
    IF NOT FOUND THEN
        INSERT INTO public.tally (entity, likes) VALUES (of_entity, change);
    END IF;
END $$;

-- Changing one row again and again in a transaction takes longer each time. So all changes but a transaction's first
-- wait here, and are added up as it commits. No row outlives its transaction.
CREATE UNLOGGED TABLE tally_pending (
    entity   uuid NOT NULL,
    change   integer NOT NULL,
    is_first boolean NOT NULL
);

CREATE FUNCTION tally_fold() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    total record;
BEGIN
    FOR total IN
        WITH taken AS (DELETE FROM public.tally_pending RETURNING entity, change)
        SELECT entity, sum(change) AS change FROM taken GROUP BY entity
    LOOP
        PERFORM public.tally_add(total.entity, total.change);
    END LOOP;
    PERFORM set_config('tidings.tally', 'changed', true);
    RETURN NULL;
END $$;

CREATE CONSTRAINT TRIGGER fold AFTER INSERT ON tally_pending INITIALLY DEFERRED
    FOR EACH ROW WHEN (NEW.is_first) EXECUTE FUNCTION tally_fold();
ALTER TABLE tally_pending ENABLE ALWAYS TRIGGER fold;

-- It returns a value, and callers assign it, since that spares PL/pgSQL the whole statement that PERFORM would run.
CREATE FUNCTION tally_change(of_entity uuid, change integer) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    so_far text := current_setting('tidings.tally', true);
BEGIN
    IF so_far IN ('changed', 'pending') THEN
        INSERT INTO public.tally_pending VALUES (of_entity, change, so_far = 'changed');
        RETURN set_config('tidings.tally', 'pending', true);
    END IF;
    so_far := public.tally_add(of_entity, change);
    RETURN set_config('tidings.tally', 'changed', true);
END $$;

-- Makes one standing agree with the votes.
CREATE FUNCTION standing_mend(of_voter uuid, of_entity uuid) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    before boolean;
    latest record;
BEGIN
    INSERT INTO public.standing AS s VALUES (of_voter, of_entity, '-infinity', false)
    ON CONFLICT (voter, entity) DO UPDATE SET was_liked = s.liked RETURNING liked INTO before;
    SELECT stamp, liked INTO latest FROM public.vote WHERE voter = of_voter AND entity = of_entity
    ORDER BY stamp DESC, liked LIMIT 1;
    IF FOUND THEN
        UPDATE public.standing SET stamp = latest.stamp, liked = latest.liked
        WHERE voter = of_voter AND entity = of_entity;
    ELSE
        DELETE FROM public.standing WHERE voter = of_voter AND entity = of_entity;
    END IF;
    IF coalesce(latest.liked, false) <> before THEN
        PERFORM public.tally_change(of_entity, CASE WHEN before THEN -1 ELSE 1 END);
    END IF;
END $$;

CREATE FUNCTION vote_changed() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    change integer;
    unused text;
BEGIN
    IF TG_OP <> 'INSERT' THEN
        IF TG_OP = 'DELETE' THEN
            PERFORM public.standing_mend(OLD.voter, OLD.entity);
            RETURN NULL;
        ELSIF (NEW.voter, NEW.entity) <> (OLD.voter, OLD.entity) OR (NEW.stamp, OLD.liked) < (OLD.stamp, NEW.liked) THEN
            PERFORM public.standing_mend(OLD.voter, OLD.entity);
        END IF;
    END IF;
    INSERT INTO public.standing AS s VALUES (NEW.voter, NEW.entity, NEW.stamp, NEW.liked)
    ON CONFLICT (voter, entity) DO UPDATE SET stamp = excluded.stamp, liked = excluded.liked, was_liked = s.liked
    WHERE (excluded.stamp, s.liked) > (s.stamp, excluded.liked)
    RETURNING liked::integer - was_liked::integer INTO change;
    IF change <> 0 THEN
        unused := public.tally_change(NEW.entity, change);
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER derive AFTER INSERT OR UPDATE OR DELETE ON vote FOR EACH ROW EXECUTE FUNCTION vote_changed();
ALTER TABLE vote ENABLE ALWAYS TRIGGER derive;

-- Stores a vote, and gives the entity's count. The stamp is later than any of that voter's that we have seen, so a
-- clock that is ahead elsewhere cannot undo the vote. A repeat is stamped too: another site may hold an opposite vote
-- that has not reached us. `our_name` is for a database that has none.
CREATE FUNCTION vote_cast(of_voter uuid, of_entity uuid, wanted boolean, its_host text, its_url text, our_name text)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    total bigint;
BEGIN
    INSERT INTO vote VALUES (
        of_voter, of_entity,
        greatest(now(), (SELECT stamp FROM standing WHERE voter = of_voter AND entity = of_entity) + '1 microsecond'),
        wanted, coalesce((SELECT name FROM home), our_name))
    ON CONFLICT (voter, entity, site)
    DO UPDATE SET liked = wanted, stamp = greatest(excluded.stamp, vote.stamp + '1 microsecond');
    SELECT coalesce(sum(likes), 0) INTO total FROM tally WHERE entity = of_entity;
    IF total <= 1 THEN -- or else an earlier vote has brought its address
        INSERT INTO entity VALUES (of_entity, coalesce((SELECT name FROM home), our_name), its_host, its_url)
        ON CONFLICT DO NOTHING;
    END IF;
    RETURN total;
END $$;

-- What each site last said of a partner.
CREATE TABLE partner_version (
    name    text NOT NULL,
    site    text COLLATE "C" NOT NULL,
    stamp   timestamptz NOT NULL,
    secret  text, -- NULL once it is removed
    origins text[] NOT NULL,
    PRIMARY KEY (name, site)
);

CREATE VIEW partner AS
SELECT name, secret, origins
FROM (SELECT DISTINCT ON (name) * FROM partner_version ORDER BY name, stamp DESC, secret DESC) AS latest
WHERE secret IS NOT NULL;
