-- Subscribers, campaigns and deliveries (docs/notifications.md).
-- Locks are taken in this order: campaign, task, batch, tally. A sender never locks a campaign.

-- One address. Someone with a mailbox and two browsers is three subscribers, and nothing links them.
CREATE TABLE subscriber (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key         uuid NOT NULL UNIQUE, -- subscriber_key()
    created_at  timestamptz NOT NULL DEFAULT now(),
    kind        text COLLATE "C" NOT NULL CHECK (kind IN ('email', 'webpush', 'fcm')),
    service     text COLLATE "C" NOT NULL DEFAULT '', -- which push service an endpoint belongs to
    state       text COLLATE "C" NOT NULL
                CHECK (state IN ('pending', 'active', 'left', 'bounced', 'complained', 'gone')),
    address     text NOT NULL, -- a mail address, a push endpoint or an FCM token
    push_keys   bytea,         -- the browser's public key, 65 bytes, then its secret, 16
    fields      text[] NOT NULL DEFAULT '{}', -- "name=value"

    regions     text[] NOT NULL DEFAULT '{}',
    topics      text[] NOT NULL DEFAULT '{}',
    timezone    text NOT NULL DEFAULT 'UTC',
    alerts      boolean NOT NULL DEFAULT true,
    tracked     boolean NOT NULL DEFAULT true,
    quiet_from  smallint CHECK (quiet_from BETWEEN 0 AND 23), -- local hours
    quiet_to    smallint CHECK (quiet_to BETWEEN 0 AND 23),
    daily_cap   smallint CHECK (daily_cap > 0),
    digest_hour smallint CHECK (digest_hour BETWEEN 0 AND 23),
    digest_at   timestamptz, -- when the next is due
    capped_on   date,        -- the local day on which...
    capped      bigint[],    -- ...these messages were counted against the cap

    agreed_at   timestamptz,
    agreed_via  text,
    ended_at    timestamptz, -- when it left, bounced, complained or went
    asked_at    timestamptz, -- when a confirmation was last mailed
    asked       smallint NOT NULL DEFAULT 0, -- how many have gone unanswered
    confirm_by  timestamptz -- a confirmation link works until then
);
CREATE INDEX subscriber_walk ON subscriber (kind, service, id) WHERE state = 'active';
CREATE INDEX subscriber_digest ON subscriber (kind, service, digest_at)
WHERE state = 'active' AND digest_at IS NOT NULL;
CREATE INDEX subscriber_pending ON subscriber (created_at) WHERE state = 'pending';

-- As struct subscriber, where an hour that is not set is -1.
CREATE VIEW subscriber_shown AS
SELECT id, key, kind, service, state, address, push_keys, fields, regions, topics, timezone, alerts, tracked,
       coalesce(quiet_from, -1) AS quiet_from, coalesce(quiet_to, -1) AS quiet_to, daily_cap,
       coalesce(digest_hour, -1) AS digest_hour, agreed_at, agreed_via, ended_at
FROM subscriber;

-- All that is kept of someone who was erased. An import passes such an address by.
CREATE TABLE suppression (
    key uuid PRIMARY KEY
);

-- When the clocks of `zone` next strike `hour`.
CREATE FUNCTION next_local_hour(zone text, hour integer) RETURNS timestamptz LANGUAGE sql STABLE AS $$
    SELECT (date_trunc('day', (now() AT TIME ZONE zone) - hour * interval '1 hour') + (24 + hour) * interval '1 hour')
           AT TIME ZONE zone
$$;

-- Names only: PostgreSQL would also take "UTC+3", and read it as three hours west.
CREATE FUNCTION timezone_is_known(zone text) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    PERFORM now() AT TIME ZONE zone;
    RETURN zone ~* '^(UTC|GMT|[a-z]+/[a-z/_-]+|Etc/GMT[+-][0-9]+)$';
EXCEPTION WHEN invalid_parameter_value THEN
    RETURN false;
END
$$;

CREATE FUNCTION subscriber_plan_digest() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.digest_at := next_local_hour(NEW.timezone, NEW.digest_hour);
    RETURN NEW;
END
$$;
CREATE TRIGGER wants_digest BEFORE INSERT ON subscriber FOR EACH ROW
WHEN (NEW.digest_hour IS NOT NULL) EXECUTE FUNCTION subscriber_plan_digest();
CREATE TRIGGER moved_digest BEFORE UPDATE ON subscriber FOR EACH ROW
WHEN ((OLD.digest_hour, OLD.timezone, OLD.state) IS DISTINCT FROM (NEW.digest_hour, NEW.timezone, NEW.state))
EXECUTE FUNCTION subscriber_plan_digest();

CREATE FUNCTION countries_of(regions text[]) RETURNS text[] LANGUAGE sql IMMUTABLE AS $$
    SELECT ARRAY(SELECT left(region, 2) FROM unnest(regions) AS region)
$$;

-- Whether someone is in an audience. A campaign for a region or topic goes to those who chose it, or a part of it.
-- An alert goes as well to those who chose none, and to those who chose the country that it happened in.
CREATE FUNCTION subscriber_fits(person subscriber, alert boolean, regions text[], topics text[], fields text[])
RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN alert
        THEN person.alerts AND (person.topics = '{}' OR person.topics && topics)
             AND (person.regions = '{}' OR person.regions && countries_of(regions) OR person.regions && regions
                  OR countries_of(person.regions) && regions)
        ELSE (cardinality(fields) = 0 OR person.fields @> fields)
             AND (cardinality(topics) = 0 OR person.topics && topics)
             AND (cardinality(regions) = 0 OR person.regions && regions
                  OR (person.regions <> '{}' AND countries_of(person.regions) && regions))
    END
$$;

CREATE TABLE campaign (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    created_at    timestamptz NOT NULL DEFAULT now(),
    key           uuid UNIQUE, -- of its Idempotency-Key
    request       uuid,        -- of what was asked for under that key
    kind          text COLLATE "C" NOT NULL
                  CHECK (kind IN ('campaign', 'alert', 'digest', 'single', 'test', 'confirmation')),
    channel       text COLLATE "C" NOT NULL CHECK (channel IN ('email', 'webpush', 'fcm', 'gateway')),
    at_most_once  boolean NOT NULL,
    title         text NOT NULL,
    body          text NOT NULL,
    url           text,
    regions       text[] NOT NULL DEFAULT '{}',
    topics        text[] NOT NULL DEFAULT '{}',
    fields        text[] NOT NULL DEFAULT '{}',
    subscriber_id bigint, -- the whole audience, if set
    story_id      bigint,
    send_at       timestamptz NOT NULL,
    expires_at    timestamptz,

    state         text COLLATE "C" NOT NULL CHECK (state IN ('proposed', 'active', 'paused', 'cancelled', 'expired')),
    why_paused    text, -- if it paused itself
    generating    boolean NOT NULL DEFAULT true,
    started_at    timestamptz,
    total         bigint NOT NULL DEFAULT 0,
    -- The counts when it was last resumed: it pauses itself only for what has happened since.
    past_tried    bigint NOT NULL DEFAULT 0,
    past_bounced  bigint NOT NULL DEFAULT 0,
    past_complained bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 80);
CREATE INDEX campaign_expiring ON campaign (expires_at) WHERE generating;
CREATE INDEX campaign_paused ON campaign (id) WHERE state = 'paused';
CREATE INDEX campaign_listed ON campaign (id) WHERE kind IN ('campaign', 'alert');
CREATE INDEX campaign_old ON campaign (created_at) WHERE kind NOT IN ('campaign', 'alert');
CREATE INDEX ON campaign (subscriber_id) WHERE subscriber_id IS NOT NULL;
CREATE UNIQUE INDEX campaign_one_digest ON campaign (channel) WHERE kind = 'digest' AND generating;

CREATE FUNCTION campaign_is_urgent(kind text) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT kind NOT IN ('campaign', 'digest')
$$;

CREATE INDEX campaign_due ON campaign (campaign_is_urgent(kind) DESC, send_at) WHERE generating AND state = 'active';

CREATE FUNCTION channel_audience(channel text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE channel WHEN 'gateway' THEN 'email' ELSE channel END
$$;

-- How far the generator has come. Each push service has its own, so that one which is down holds up no other.
CREATE TABLE campaign_walk (
    campaign_id bigint NOT NULL,
    service     text COLLATE "C" NOT NULL,
    after_id    bigint NOT NULL,
    last_id     bigint NOT NULL,
    PRIMARY KEY (campaign_id, service)
);

-- The stories that have had their alert. story_now() finds one again after it is merged into another.
CREATE TABLE alerted_story (
    story_id   bigint PRIMARY KEY,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON alerted_story (created_at);

-- Up to 500 recipients, and a byte for each that says what became of it (app/store/delivery_mark.h).
-- Its task has the same id, is about the campaign, is labelled with the provider, and goes when the batch is done.
CREATE TABLE batch (
    id             bigint PRIMARY KEY,
    campaign_id    bigint NOT NULL,
    created_at     timestamptz NOT NULL DEFAULT now(),
    low_id         bigint NOT NULL,
    high_id        bigint NOT NULL,
    waiting        integer NOT NULL, -- how many of the marks say so
    flying         integer NOT NULL DEFAULT 0,
    marks          bytea NOT NULL,
    subscriber_ids bigint[] NOT NULL -- ascending
) WITH (fillfactor = 70);
ALTER TABLE batch ALTER subscriber_ids SET STORAGE EXTERNAL; -- so that a change to the marks does not copy it
CREATE INDEX ON batch (created_at);
CREATE INDEX ON batch USING gist (int8range(low_id, high_id, '[]'));
CREATE INDEX task_of_campaign ON task (subject, label) WHERE queue LIKE 'send.%';

-- Changes to a campaign's counts, which are their sums. Writers spread over lanes, so that few wait for one row.
CREATE TABLE tally (
    campaign_id bigint NOT NULL,
    at          timestamptz NOT NULL,
    lane        integer NOT NULL,
    sent        bigint NOT NULL DEFAULT 0,
    failed      bigint NOT NULL DEFAULT 0,
    unknown     bigint NOT NULL DEFAULT 0,
    skipped     bigint NOT NULL DEFAULT 0,
    delivered   bigint NOT NULL DEFAULT 0,
    opened      bigint NOT NULL DEFAULT 0,
    bounced     bigint NOT NULL DEFAULT 0,
    complained  bigint NOT NULL DEFAULT 0,
    problem     text, -- the last that a sender met
    problem_at  timestamptz,
    PRIMARY KEY (campaign_id, at, lane)
) WITH (fillfactor = 70);

-- Rows are five seconds apart while a campaign is young, then a minute, then an hour.
CREATE FUNCTION tally_add(of_campaign bigint, changes bigint[], met text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO tally
    SELECT id, date_bin(CASE WHEN started_at > now() - interval '15 minutes' THEN interval '5 seconds'
                             WHEN started_at > now() - interval '6 hours' THEN interval '1 minute'
                             ELSE interval '1 hour' END, now(), 'epoch'),
           pg_backend_pid() % 8, changes[1], changes[2], changes[3], changes[4], changes[5], changes[6], changes[7],
           changes[8], met, CASE WHEN met IS NOT NULL THEN now() END
    FROM campaign WHERE id = of_campaign
    ON CONFLICT (campaign_id, at, lane) DO UPDATE
    SET sent = tally.sent + excluded.sent, failed = tally.failed + excluded.failed,
        unknown = tally.unknown + excluded.unknown, skipped = tally.skipped + excluded.skipped,
        delivered = tally.delivered + excluded.delivered, opened = tally.opened + excluded.opened,
        bounced = tally.bounced + excluded.bounced, complained = tally.complained + excluded.complained,
        problem = coalesce(excluded.problem, tally.problem),
        problem_at = coalesce(excluded.problem_at, tally.problem_at);
END
$$;

CREATE VIEW campaign_counted AS
SELECT campaign.*, total - sent - failed - unknown - skipped AS queued, sums.*
FROM campaign, LATERAL (
    SELECT coalesce(sum(sent), 0)::bigint AS sent, coalesce(sum(failed), 0)::bigint AS failed,
           coalesce(sum(unknown), 0)::bigint AS unknown, coalesce(sum(skipped), 0)::bigint AS skipped,
           coalesce(sum(delivered), 0)::bigint AS delivered, coalesce(sum(opened), 0)::bigint AS opened,
           coalesce(sum(bounced), 0)::bigint AS bounced, coalesce(sum(complained), 0)::bigint AS complained,
           (array_agg(problem ORDER BY problem_at DESC) FILTER (WHERE problem IS NOT NULL))[1] AS problem
    FROM tally WHERE campaign_id = campaign.id
) AS sums;

-- However a batch's task ends, those who were still waiting are counted: as failed while it is a dead letter, and as
-- skipped if it is removed. Those in flight are unknown.
CREATE FUNCTION batch_task_changed() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    dead integer := CASE WHEN TG_OP = 'DELETE' THEN 0 WHEN NEW.state = 'dead' THEN 1 ELSE -1 END;
    gone integer := (TG_OP = 'DELETE')::integer;
BEGIN
    PERFORM tally_add(campaign_id, ARRAY[0, dead * waiting, (dead + gone) * flying, gone * waiting, 0, 0, 0, 0], NULL)
    FROM batch WHERE id = OLD.id AND waiting + flying > 0;
    RETURN NULL;
END
$$;
CREATE TRIGGER batch_died AFTER UPDATE OF state ON task FOR EACH ROW
WHEN (OLD.queue LIKE 'send.%' AND (OLD.state = 'dead') <> (NEW.state = 'dead')) EXECUTE FUNCTION batch_task_changed();
CREATE TRIGGER batch_dropped AFTER DELETE ON task FOR EACH ROW
WHEN (OLD.queue LIKE 'send.%' AND OLD.state <> 'dead') EXECUTE FUNCTION batch_task_changed();

-- What all senders agree on about one provider: "email", "gateway", "fcm", or "webpush:" and a push service.
CREATE TABLE provider (
    name         text COLLATE "C" PRIMARY KEY,
    next_at      timestamptz NOT NULL DEFAULT '-infinity', -- when what has been allowed so far is paid for
    paused_until timestamptz NOT NULL DEFAULT '-infinity',
    slow_until   timestamptz NOT NULL DEFAULT '-infinity', -- half the rate, after it asked us to wait
    failures     integer NOT NULL DEFAULT 0, -- in a row
    why_paused   text,
    hour         timestamptz NOT NULL DEFAULT '-infinity',
    hour_used    bigint NOT NULL DEFAULT 0,
    day          timestamptz NOT NULL DEFAULT '-infinity',
    day_used     bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 50);

-- Takes up to `wanted` messages from a provider's allowance. A rate or quota of 0 is no limit. When none is granted,
-- `held` says that more than the rate is in the way. Urgent messages may run a little ahead, which starves the others.
CREATE FUNCTION provider_allow(provider_name text, wanted bigint, rate bigint, hourly bigint, daily bigint,
                               urgent boolean, OUT granted bigint, OUT wait_ms bigint, OUT held text)
LANGUAGE plpgsql AS $$
DECLARE
    it provider;
    until timestamptz;
    at timestamptz;
BEGIN
    IF rate = 0 AND hourly = 0 AND daily = 0 THEN
        SELECT * INTO it FROM provider WHERE name = provider_name;
    ELSE
        PERFORM set_config('synchronous_commit', 'off', true);
        INSERT INTO provider (name) VALUES (provider_name) ON CONFLICT DO NOTHING;
        SELECT * INTO it FROM provider WHERE name = provider_name FOR UPDATE;
    END IF;
    at := clock_timestamp();
    it.hour_used := CASE WHEN it.hour = date_trunc('hour', at, 'UTC') THEN it.hour_used ELSE 0 END;
    it.day_used := CASE WHEN it.day = date_trunc('day', at, 'UTC') THEN it.day_used ELSE 0 END;

    IF it.paused_until > at THEN
        until := it.paused_until;
        held := it.why_paused;
    ELSIF daily > 0 AND it.day_used >= daily THEN
        until := it.day + interval '24 hours';
        held := 'mail.daily_quota is used up';
    ELSIF hourly > 0 AND it.hour_used >= hourly THEN
        until := it.hour + interval '1 hour';
        held := 'mail.hourly_quota is used up';
    ELSIF rate > 0 THEN
        until := it.next_at - urgent::integer * interval '200 milliseconds';
    END IF;
    IF until > at THEN
        granted := 0;
        wait_ms := ceil(1000 * extract(epoch FROM until - at));
        RETURN;
    END IF;

    granted := least(wanted, nullif(hourly, 0) - it.hour_used, nullif(daily, 0) - it.day_used);
    wait_ms := 0;
    IF rate > 0 OR hourly > 0 OR daily > 0 THEN
        -- What a sender loses by asking a little late is made up.
        UPDATE provider
        SET next_at = greatest(it.next_at, at - interval '50 milliseconds')
                      + coalesce(granted::float8 / nullif(rate, 0), 0) * (1 + (slow_until > at)::integer)
                        * interval '1 second',
            hour = date_trunc('hour', at, 'UTC'), hour_used = it.hour_used + granted,
            day = date_trunc('day', at, 'UTC'), day_used = it.day_used + granted
        WHERE name = provider_name;
    END IF;
END
$$;

CREATE FUNCTION batch_add(job campaign, service text, ids bigint[]) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    size integer := cardinality(ids);
BEGIN
    WITH queued AS (
        INSERT INTO task (queue, subject, label)
        SELECT 'send.' || job.channel || CASE WHEN campaign_is_urgent(job.kind) THEN '.urgent' ELSE '' END, job.id,
               concat_ws(':', job.channel, nullif(service, ''))
        WHERE size > 0
        RETURNING id
    )
    INSERT INTO batch (id, campaign_id, low_id, high_id, waiting, marks, subscriber_ids)
    SELECT id, job.id, ids[1], ids[size], size, decode(repeat('00', size), 'hex'), ids FROM queued;
    RETURN size;
END
$$;

-- How many of a walk's batches no sender has taken.
CREATE FUNCTION walk_lead(channel text, walk campaign_walk) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (SELECT count(*) FROM task
            WHERE queue LIKE 'send.%' AND subject = walk.campaign_id
              AND label = concat_ws(':', channel, nullif(walk.service, '')) AND state = 'ready');
END
$$;

-- A walk for each service, up to its newest subscriber. Row comparisons keep these steps on subscriber_walk.
CREATE FUNCTION campaign_start_walks(job campaign) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    wanted text COLLATE "C" := channel_audience(job.channel);
    first record;
    last_id bigint := 0;
    last_service text COLLATE "C" := '';
BEGIN
    LOOP
        SELECT kind, service, id INTO first FROM subscriber
        WHERE state = 'active' AND (kind, service, id) > (wanted, last_service, last_id)
        ORDER BY kind, service, id LIMIT 1;
        EXIT WHEN first.kind IS DISTINCT FROM wanted;
        last_service := first.service;
        SELECT id INTO last_id FROM subscriber
        WHERE state = 'active' AND (kind, service, id) <= (wanted, last_service, 9223372036854775807)
        ORDER BY kind DESC, service DESC, id DESC LIMIT 1;
        INSERT INTO campaign_walk
        VALUES (job.id, last_service, CASE WHEN job.kind = 'digest' THEN last_id ELSE first.id - 1 END, last_id);
        last_id := 9223372036854775807;
    END LOOP;
END
$$;

-- The next batch of a walk. It looks at 10,000 ids at most, so a step is short however few of them fit.
CREATE FUNCTION walk_step(job campaign, walk campaign_walk, OUT ids bigint[], OUT after_id bigint, OUT ended boolean)
LANGUAGE plpgsql AS $$
DECLARE
    wanted text COLLATE "C" := channel_audience(job.channel);
BEGIN
    ids := ARRAY(SELECT id FROM subscriber
                 WHERE state = 'active' AND kind = wanted AND service = walk.service
                   AND id > walk.after_id AND id <= least(walk.last_id, walk.after_id + 10000)
                   AND subscriber_fits(subscriber, job.kind = 'alert', job.regions, job.topics, job.fields)
                 ORDER BY id LIMIT 500);
    after_id := coalesce(ids[500], walk.after_id + 10000);
    ended := after_id >= walk.last_id;
END
$$;

-- The next batch of those whose digest is due. One that is hours late, as no sender ran, waits for the next day.
CREATE FUNCTION digest_step(job campaign, walk campaign_walk, OUT ids bigint[], OUT after_id bigint, OUT ended boolean)
LANGUAGE plpgsql AS $$
BEGIN
    WITH due AS (
        SELECT id, digest_at FROM subscriber
        WHERE state = 'active' AND kind = channel_audience(job.channel) AND service = walk.service
          AND digest_at <= job.send_at
        ORDER BY digest_at LIMIT 500 FOR NO KEY UPDATE SKIP LOCKED
    ), moved AS (
        UPDATE subscriber SET digest_at = next_local_hour(timezone, digest_hour)
        WHERE id = ANY (ARRAY(SELECT id FROM due))
    )
    SELECT coalesce(array_agg(id ORDER BY id) FILTER (WHERE digest_at > job.send_at - interval '3 hours'), '{}'),
           walk.after_id, count(*) < 500
    INTO ids, after_id, ended FROM due;
END
$$;

-- Brings one walk up to `ahead` batches. Gives how many recipients that added.
CREATE FUNCTION walk_advance(job campaign, walk campaign_walk, ahead bigint) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    step record;
    added bigint := 0;
BEGIN
    FOR i IN walk_lead(job.channel, walk) + 1 .. ahead LOOP
        IF job.kind = 'digest' THEN
            step := digest_step(job, walk);
        ELSE
            step := walk_step(job, walk);
        END IF;
        added := added + batch_add(job, walk.service, step.ids);
        walk.after_id := step.after_id;
        IF step.ended THEN
            DELETE FROM campaign_walk WHERE campaign_id = job.id AND service = walk.service;
            RETURN added;
        END IF;
    END LOOP;
    UPDATE campaign_walk SET after_id = walk.after_id WHERE campaign_id = job.id AND service = walk.service;
    RETURN added;
END
$$;

-- One turn of the generator, for the most urgent campaign that needs one; false if none does. The batches and the place
-- reached are committed together, so it may be killed at any moment.
CREATE FUNCTION campaign_generate(ahead bigint) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    job campaign;
    added bigint;
BEGIN
    WITH expired AS (
        UPDATE campaign SET generating = false, state = 'expired'
        WHERE id = ANY (ARRAY(SELECT id FROM campaign WHERE generating AND expires_at <= now()
                              FOR NO KEY UPDATE SKIP LOCKED))
        RETURNING id
    )
    DELETE FROM campaign_walk WHERE campaign_id = ANY (ARRAY(SELECT id FROM expired));

    SELECT * INTO job FROM campaign
    WHERE generating AND state = 'active' AND send_at <= now()
      AND (started_at IS NULL
           OR EXISTS (SELECT FROM campaign_walk AS walk
                      WHERE campaign_id = campaign.id AND walk_lead(channel, walk) <= ahead / 2))
    ORDER BY campaign_is_urgent(kind) DESC, send_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED;
    IF NOT FOUND THEN
        RETURN false;
    END IF;

    IF job.subscriber_id IS NOT NULL THEN
        SELECT batch_add(job, service, ARRAY[id]) INTO added FROM subscriber WHERE id = job.subscriber_id;
    ELSE
        IF job.started_at IS NULL THEN
            PERFORM campaign_start_walks(job);
        END IF;
        SELECT sum(walk_advance(job, hungry.walk, ahead)) INTO added
        FROM (SELECT walk FROM campaign_walk AS walk
              WHERE campaign_id = job.id AND walk_lead(job.channel, walk) <= ahead / 2 LIMIT 20) AS hungry;
    END IF;
    UPDATE campaign
    SET total = total + coalesce(added, 0), started_at = coalesce(started_at, now()),
        generating = EXISTS (SELECT FROM campaign_walk WHERE campaign_id = job.id)
    WHERE id = job.id;
    RETURN true;
END
$$;

CREATE FUNCTION campaign_state(it campaign_counted) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN it.state IN ('active', 'paused') AND NOT it.generating AND it.queued = 0 THEN 'done'
                WHEN it.state <> 'active' THEN it.state
                WHEN it.send_at > now() THEN 'scheduled'
                ELSE 'sending' END
$$;

-- No row if there is no such campaign. Otherwise NULL, or the state that does not allow the action.
CREATE FUNCTION campaign_act(acted_on bigint, action text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    it campaign_counted;
    shown text;
BEGIN
    PERFORM FROM campaign WHERE id = acted_on FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    SELECT * INTO it FROM campaign_counted WHERE id = acted_on;
    shown := CASE WHEN it.generating AND it.expires_at <= now() THEN 'expired' ELSE campaign_state(it) END;

    IF action = 'approve' AND shown IN ('proposed', 'scheduled', 'sending', 'done') THEN
        UPDATE campaign SET state = 'active' WHERE id = acted_on AND state = 'proposed';
    ELSIF action = 'pause' AND shown IN ('scheduled', 'sending', 'paused') THEN
        UPDATE campaign SET state = 'paused' WHERE id = acted_on;
    ELSIF (action = 'resume' AND shown IN ('scheduled', 'sending', 'paused', 'done'))
          OR (action = 'replay' AND shown = 'done') THEN
        UPDATE campaign
        SET state = 'active', why_paused = NULL, past_tried = it.sent + it.failed + it.unknown,
            past_bounced = it.bounced, past_complained = it.complained
        WHERE id = acted_on AND state = 'paused';
    ELSIF action = 'cancel' AND shown <> 'done' THEN
        UPDATE campaign SET state = 'cancelled', generating = false WHERE id = acted_on;
        DELETE FROM campaign_walk WHERE campaign_id = acted_on;
        DELETE FROM task -- a sender drops what it holds
        WHERE id = ANY (ARRAY(SELECT id FROM task
                              WHERE queue LIKE 'send.%' AND subject = acted_on AND state IN ('ready', 'delayed')
                              FOR UPDATE SKIP LOCKED));
    ELSIF action <> 'replay' OR shown NOT IN ('sending', 'paused') THEN
        RETURN NEXT shown;
        RETURN;
    END IF;
    IF action = 'replay' THEN
        UPDATE task SET state = 'ready', state_at = '-infinity', attempts = 0
        WHERE queue LIKE 'send.%' AND subject = acted_on AND state = 'dead';
    END IF;
    RETURN NEXT NULL;
END
$$;

-- A campaign as it is shown (struct campaign).
CREATE VIEW campaign_shown AS
SELECT it.*, campaign_state(it) AS shown_state FROM campaign_counted AS it;
