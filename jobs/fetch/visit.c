#include "jobs/fetch/visit.h"

#include <inttypes.h>
#include <stdio.h>

#include "app/core/utf8.h"
#include "jobs/fetch/crawl.h"
#include "jobs/fetch/follow_up.h"
#include "jobs/fetch/gather.h"
#include "jobs/fetch/hubs.h"
#include "jobs/fetch/link_header.h"
#include "jobs/fetch/origin.h"
#include "jobs/fetch/reply.h"
#include "jobs/fetch/schedule.h"
#include "jobs/ingest/enrol.h"
#include "jobs/ingest/outlet.h"

struct conclusion {
    struct db *db;
    struct arena *arena;
    const struct settings *settings;
    const struct claimed_source *source;
    const struct fetch_reply *reply;
    struct visit_outcome *outcome;
    struct poll_memory memory; /* the source's, with what the reply's headers add */
    struct harvest harvest;
};

static void copy_source(struct arena *arena, struct claimed_source *source)
{
    struct poll_memory *memory = &source->memory;
    const char **texts[] = { &source->url,           &source->site,     &source->title, &source->timezone,
                             &source->secret_header, &source->hub,      &source->topic, &memory->etag,
                             &memory->last_modified, &memory->moving_to };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = arena_strdup(arena, *texts[i]);
    for (size_t i = 0; i < RECIPE_FIELDS; i++)
        source->recipe.fields[i] = arena_strdup(arena, source->recipe.fields[i]);
    memory->history = schedule_merge_history(arena, (struct int_list){ 0 }, memory->history);
}

/* A robots.txt that could not be read is tried again at each poll. */
static enum status heed_robots(struct db *db, struct arena *arena, struct visit *visit)
{
    struct crawl_leave leave;
    const enum status st = crawl_check(db, arena, visit->source.url, &leave);
    if (st != ST_OK || leave.verdict == CRAWL_GO)
        return st;
    if (leave.verdict == CRAWL_FORBIDDEN) {
        visit->refusal = leave.why;
        visit->request.url = NULL;
    } else {
        visit->step = STEP_ROBOTS;
        visit->request = crawl_robots_request(arena, visit->source.url);
    }
    return arena_status(arena);
}

enum status visit_plan(struct db *db, struct arena *arena, const struct settings *settings,
                       const struct claimed_source *source, bool wants_poll, struct visit *out)
{
    *out = (struct visit){ .source = *source, .step = STEP_POLL, .wants_poll = wants_poll };
    copy_source(arena, &out->source);
    if (!wants_poll)
        return follow_up_plan(db, arena, &settings->fetch, out);

    const struct source_spec spec = gather_spec(&out->source);
    const struct poll_memory *memory = &out->source.memory;
    out->request = harvest_request(arena, &spec, NULL);
    /* A move is believed only once its target has been read, which a 304 would not let us do. */
    if (!memory->moving_to && memory->fetched_at > clock_now() - WHOLE_FETCH_EVERY) {
        out->request.etag = memory->etag;
        out->request.last_modified = memory->last_modified;
    }
    return spec.recipe.kind == SOURCE_PAGE ? heed_robots(db, arena, out) : arena_status(arena);
}

static struct poll_record new_record(const struct conclusion *conclusion, struct poll_memory memory, const char *result)
{
    const struct claimed_source *source = conclusion->source;
    if (!memory.failures && !source->tier_pinned)
        memory.tier = schedule_tier(memory.history, clock_now());
    return (struct poll_record){
        .memory = memory,
        .result = utf8_line(conclusion->arena, span_of(result), LONGEST_RESULT),
        .next_poll_in = schedule_delay(schedule_pace(source->recipe.kind, memory.tier), memory.failures),
        .answering_site = domain_registrable(conclusion->arena, conclusion->reply->url),
        .host_delay_ms = conclusion->settings->fetch.host_delay_ms,
    };
}

static enum status keep_record(const struct conclusion *conclusion, const struct poll_record *record)
{
    conclusion->outcome->result = record->result;
    return source_record_poll(conclusion->db, conclusion->arena, conclusion->source, record);
}

static enum status record_failure(const struct conclusion *conclusion, const char *cause)
{
    const struct fetch_reply *reply = conclusion->reply;
    const int code = reply->st == ST_OK ? reply->code : 0;
    struct poll_memory memory = conclusion->source->memory;
    memory.failures++;
    memory.moving_to = NULL;
    if (code / 100 == 2) /* or the next 304 would pass for good news */
        memory.etag = memory.last_modified = NULL;

    const int64_t wait = reply_wait(reply);
    if (code == 410)
        cause = arena_printf(conclusion->arena, "%s; retired", cause);
    else if (wait)
        cause = arena_printf(conclusion->arena, "%s; leaving the %s alone for %" PRId64 " seconds", cause,
                             code == 429 ? "site" : "feed", wait);

    struct poll_record record = new_record(conclusion, memory, cause);
    record.retire = code == 410;
    record.hold_for = wait;
    record.pause_for = code == 429 ? wait : 0;
    if (wait > record.next_poll_in)
        record.next_poll_in = wait;
    *conclusion->outcome = (struct visit_outcome){ .kind = VISIT_FAILED };
    return keep_record(conclusion, &record);
}

static bool is_move_confirmed(const struct conclusion *conclusion)
{
    const char *target = conclusion->reply->moved_to;
    return target && text_equal(target, conclusion->source->memory.moving_to);
}

static enum status record_success(const struct conclusion *conclusion, struct poll_memory memory, const char *result)
{
    struct poll_record record = new_record(conclusion, memory, result);
    const struct visit_outcome *outcome = conclusion->outcome;
    record.with_articles = outcome->added || outcome->edited;
    /* A poll that finds what the hub should have pushed shows that the net is needed. */
    if (conclusion->settings->fetch.websub && !outcome->added && !outcome->has_hub_changed)
        record.next_poll_in = schedule_net(record.next_poll_in, conclusion->source->pushed_until, clock_now());
    if (!is_move_confirmed(conclusion))
        return keep_record(conclusion, &record);

    const struct source_address target = outlet_address(conclusion->arena, conclusion->reply->moved_to);
    struct source_ref other;
    const enum status st = source_find(conclusion->db, conclusion->arena, target.key, &other);
    if (st != ST_OK && st != ST_NOT_FOUND)
        return st;
    record.memory.moving_to = NULL;
    record.retire = st == ST_OK && other.source_id != conclusion->source->id;
    if (record.retire)
        record.result =
            arena_printf(conclusion->arena, "moved to the address of source %" PRId64 "; retired", other.source_id);
    else
        record.moved_to = target;
    return keep_record(conclusion, &record);
}

static const char *describe_reading(struct arena *arena, const struct harvest *harvest, const struct gathered *gathered)
{
    const struct feed *feed = &harvest->feed;
    const struct ingest_result *result = &gathered->ingested;
    const size_t count = harvest->links.count ? harvest->links.count : feed->count;
    const char *ending = plural(count);
    struct buf text = buf_in(arena);
    if (feed->format == FEED_SITEMAP_INDEX)
        buf_printf(&text, "%zu sitemap%s, %" PRId64 " to read", count, ending, gathered->links_due);
    else if (harvest->links.count)
        buf_printf(&text, "%zu link%s, %" PRId64 " new", count, ending, gathered->links_due);
    else
        buf_printf(&text, "%zu item%s, %zu new", count, ending, result->added);
    if (result->edited)
        buf_printf(&text, ", %zu updated", result->edited);
    if (result->without_link)
        buf_printf(&text, ", %zu left out for having no link", result->without_link);
    if (feed->truncated)
        buf_add_text(&text, "; the rest are past fetch.max_items");
    if (feed->warning)
        buf_printf(&text, "; %s", feed->warning);
    return buf_text(&text);
}

/* Articles that were pushed are not new to a poll, so the feed's own dates stand in for their arrivals. */
static struct int_list history_from_dates(struct arena *arena, const struct feed *feed, struct int_list history)
{
    const unix_time newest = history.count ? history.items[0] : 0;
    const unix_time now = clock_now();
    unix_time *dates = arena_alloc_array(arena, feed->count, sizeof *dates);
    struct int_list later = { dates, 0 };
    for (size_t i = 0; dates && i < feed->count; i++)
        if (feed->items[i].published_at > newest && feed->items[i].published_at <= now)
            dates[later.count++] = feed->items[i].published_at;
    return schedule_merge_history(arena, history, later);
}

static enum status store_harvest(void *context)
{
    const struct conclusion *conclusion = context;
    struct db *db = conclusion->db;
    struct arena *arena = conclusion->arena;
    const struct claimed_source *source = conclusion->source;
    const struct feed *feed = &conclusion->harvest.feed;
    struct source_ref ref = { .source_id = source->id };
    enum status st = source_hold(db, arena, source, &ref.publisher_id);
    if (st == ST_OK && !source->settled) {
        const struct enrolment enrolment = {
            .feed_url = source->url,
            .home_url = feed->home_url,
            .title = source->title ? source->title : feed->title,
        };
        st = enrol_settle(db, arena, ref, &enrolment);
    }
    struct poll_memory memory = conclusion->memory;
    struct gathered gathered;
    bool has_hub_changed = false;
    if (st == ST_OK)
        st = gather(db, arena, source->id, NULL, &conclusion->harvest, &memory, &gathered);
    if (st == ST_OK)
        st = hubs_follow(db, arena, conclusion->settings, source, feed, &has_hub_changed);
    if (st != ST_OK)
        return st;

    if (source->hub)
        memory.history = history_from_dates(arena, feed, memory.history);
    *conclusion->outcome = (struct visit_outcome){
        .kind = VISIT_READ,
        .added = gathered.ingested.added,
        .edited = gathered.ingested.edited,
        .has_links_due = gathered.links_due > 0,
        .has_hub_changed = has_hub_changed,
    };
    return record_success(conclusion, memory, describe_reading(arena, &conclusion->harvest, &gathered));
}

/* A page's address was checked before it was asked for, but not where its redirects led. */
static enum status check_destination(const struct conclusion *conclusion)
{
    const struct claimed_source *source = conclusion->source;
    struct crawl_leave leave = { .verdict = CRAWL_GO };
    enum status st = ST_OK;
    if (source->recipe.kind == SOURCE_PAGE && !text_equal(conclusion->reply->url, source->url))
        st = crawl_check(conclusion->db, conclusion->arena, conclusion->reply->url, &leave);
    return leave.verdict == CRAWL_FORBIDDEN ? status_fail(ST_DENIED, "redirected to a page that robots.txt forbids")
                                            : st;
}

static enum status conclude_body(struct conclusion *conclusion)
{
    const struct fetch_reply *reply = conclusion->reply;
    struct poll_memory *memory = &conclusion->memory;
    const struct span hub = link_header_find(reply->links, "hub");
    memory->etag = reply->etag;
    memory->last_modified = reply->last_modified;
    memory->fetched_at = clock_now();
    memory->body_key = hub.len ? FINGERPRINT(reply->body, hub) : FINGERPRINT(reply->body);
    if (fingerprint_equal(memory->body_key, conclusion->source->memory.body_key))
        return record_success(conclusion, *memory, "unchanged");

    const struct source_spec spec = gather_spec(conclusion->source);
    const struct feed *feed = &conclusion->harvest.feed;
    enum status st = check_destination(conclusion);
    if (st == ST_OK)
        st = harvest_read(conclusion->arena, &conclusion->settings->fetch, &spec, NULL, reply, &conclusion->harvest);
    if (st != ST_OK)
        return record_failure(conclusion, arena_strdup(conclusion->arena, status_cause(st)));
    /* An index may stay the same while its sitemaps change, and "unchanged" must not hide a warning. */
    if (feed->format == FEED_SITEMAP_INDEX || feed->warning) {
        memory->etag = memory->last_modified = NULL;
        memory->body_key = (struct fingerprint){ { 0 } };
    }
    return db_transaction(conclusion->db, store_harvest, conclusion);
}

/* A feed that exhausts its memory, or that the database refuses, must not end the round for the others. */
static enum status record_mishap(struct conclusion conclusion, enum status st)
{
    char cause[STATUS_CAUSE_SIZE];
    snprintf(cause, sizeof cause, "could not be stored: %s", status_cause(st));
    log_error("feed could not be stored", log_int("source", conclusion.source->id), log_cause(st));
    arena_reset(conclusion.arena);
    conclusion.reply = &(struct fetch_reply){ .st = st, .url = conclusion.source->url };
    return record_failure(&conclusion, cause);
}

static enum status conclude_poll(struct conclusion *conclusion, const struct fetch_request *request)
{
    const struct fetch_reply *reply = conclusion->reply;
    const struct claimed_source *source = conclusion->source;
    conclusion->memory.failures = 0;
    /* A move would take the secret header to an origin that the operator never named. */
    conclusion->memory.moving_to =
        !source->secret_header || origin_is_same(source->url, reply->moved_to) ? reply->moved_to : NULL;
    *conclusion->outcome = (struct visit_outcome){ .kind = VISIT_UNCHANGED };

    enum status st = reply_check(reply);
    if (st == ST_OK)
        st = conclude_body(conclusion);
    else if (reply->st == ST_OK && reply->code == 304 && (request->etag || request->last_modified))
        st = record_success(conclusion, conclusion->memory, "not modified");
    else
        st = record_failure(conclusion, arena_strdup(conclusion->arena, status_cause(st)));
    return st == ST_OK || st == ST_NOT_FOUND || st == ST_UNAVAILABLE ? st : record_mishap(*conclusion, st);
}

static enum status refuse_poll(struct conclusion conclusion, const char *why)
{
    conclusion.reply = &(struct fetch_reply){ .st = ST_DENIED, .url = conclusion.source->url };
    return record_failure(&conclusion, why);
}

static enum status conclude_robots(const struct conclusion *conclusion, const struct visit *visit)
{
    const struct fetch_settings *settings = &conclusion->settings->fetch;
    struct crawl_leave leave = { .verdict = CRAWL_GO };
    enum status st = crawl_learn(conclusion->db, conclusion->arena, settings, visit->request.url, conclusion->reply);
    if (st == ST_OK && visit->wants_poll)
        st = crawl_check(conclusion->db, conclusion->arena, visit->source.url, &leave);
    if (st != ST_OK)
        return st;
    if (leave.why)
        return refuse_poll(*conclusion, leave.why);
    return follow_up_conclude(conclusion->db, conclusion->arena, settings, visit, NULL, conclusion->outcome);
}

enum status visit_conclude(struct db *db, struct arena *arena, const struct settings *settings,
                           const struct visit *visit, const struct fetch_reply *reply, struct visit_outcome *out)
{
    struct conclusion conclusion = { db, arena, settings, &visit->source, reply, out, .memory = visit->source.memory };
    const enum status st = visit->refusal             ? refuse_poll(conclusion, visit->refusal)
                           : visit->step == STEP_POLL ? conclude_poll(&conclusion, &visit->request)
                           : visit->step == STEP_ROBOTS
                               ? conclude_robots(&conclusion, visit)
                               : follow_up_conclude(db, arena, &settings->fetch, visit, reply, out);
    if (st != ST_NOT_FOUND)
        return st;
    *out = (struct visit_outcome){ .kind = VISIT_OVERTAKEN, .result = "removed, or taken over by another poller" };
    return ST_OK;
}
