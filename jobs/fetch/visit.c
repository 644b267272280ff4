#include "jobs/fetch/visit.h"

#include <inttypes.h>
#include <stdio.h>

#include "app/core/utf8.h"
#include "jobs/fetch/reply.h"
#include "jobs/fetch/schedule.h"
#include "jobs/ingest/enrol.h"
#include "jobs/ingest/ingest.h"
#include "jobs/ingest/outlet.h"

enum { LONGEST_RESULT = 300 };

struct conclusion {
    struct db *db;
    struct arena *arena;
    const struct fetch_settings *settings;
    const struct claimed_source *source;
    const struct fetch_reply *reply;
    struct visit_outcome *outcome;
    struct poll_memory memory; /* the source's, with what the reply's headers add */
    struct feed feed;
};

enum status visit_plan(struct arena *arena, const struct claimed_source *source, struct visit *out)
{
    out->source = *source;
    out->source.url = arena_strdup(arena, source->url);
    out->source.title = arena_strdup(arena, source->title);
    out->source.timezone = arena_strdup(arena, source->timezone);
    struct poll_memory *memory = &out->source.memory;
    memory->etag = arena_strdup(arena, memory->etag);
    memory->last_modified = arena_strdup(arena, memory->last_modified);
    memory->moving_to = arena_strdup(arena, memory->moving_to);
    memory->history = schedule_merge_history(arena, (struct int_list){ 0 }, memory->history);

    /* A move is believed only once its target has been read, which a 304 would not let us do. */
    const bool conditional = !memory->moving_to && memory->fetched_at > clock_now() - WHOLE_FETCH_EVERY;
    out->request = (struct fetch_request){
        .url = out->source.url,
        .accept = ACCEPT_FEED,
        .etag = conditional ? memory->etag : NULL,
        .last_modified = conditional ? memory->last_modified : NULL,
    };
    return arena_status(arena);
}

static struct poll_record new_record(const struct conclusion *conclusion, struct poll_memory memory, const char *result)
{
    const struct claimed_source *source = conclusion->source;
    if (!memory.failures && !source->tier_pinned)
        memory.tier = schedule_tier(memory.history, clock_now());
    return (struct poll_record){
        .memory = memory,
        .result = utf8_line(conclusion->arena, span_of(result), LONGEST_RESULT),
        .next_poll_in = schedule_delay(memory.tier, memory.failures),
        .answering_site = domain_registrable(conclusion->arena, conclusion->reply->url),
        .host_delay_ms = conclusion->settings->host_delay_ms,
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
    record.with_articles = conclusion->outcome->added || conclusion->outcome->edited;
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

static const char *describe_reading(struct arena *arena, const struct feed *feed, const struct ingest_result *result)
{
    struct buf text = buf_in(arena);
    buf_printf(&text, "%zu item%s, %zu new", feed->count, feed->count == 1 ? "" : "s", result->added);
    if (result->edited)
        buf_printf(&text, ", %zu updated", result->edited);
    if (result->without_link)
        buf_printf(&text, ", %zu left out for having no link", result->without_link);
    if (feed->truncated)
        buf_add_text(&text, "; the rest are past fetch.max_items");
    return buf_text(&text);
}

static enum status store_feed(void *context)
{
    const struct conclusion *conclusion = context;
    const struct claimed_source *source = conclusion->source;
    const struct feed *feed = &conclusion->feed;
    struct source_ref ref = { .source_id = source->id };
    enum status st = source_hold(conclusion->db, conclusion->arena, source, &ref.publisher_id);
    if (st == ST_OK && !source->settled) {
        const struct enrolment enrolment = {
            .feed_url = source->url,
            .home_url = feed->home_url,
            .title = source->title ? source->title : feed->title,
        };
        st = enrol_settle(conclusion->db, conclusion->arena, ref, &enrolment);
    }
    const struct ingest_batch batch = {
        .source_id = source->id,
        .rank = feed->format == FEED_SITEMAP ? ORIGIN_SITEMAP : ORIGIN_FEED,
        .guids_suspect = source->memory.guids_suspect,
        .home_url = feed->home_url,
        .items = feed->items,
        .count = feed->count,
    };
    struct ingest_result result;
    if (st == ST_OK)
        st = ingest_items(conclusion->db, conclusion->arena, &batch, &result);
    if (st != ST_OK)
        return st;

    struct poll_memory memory = conclusion->memory;
    memory.guids_suspect = result.guids_suspect;
    memory.history = schedule_merge_history(conclusion->arena, memory.history, result.arrivals);
    *conclusion->outcome = (struct visit_outcome){ .kind = VISIT_READ, .added = result.added, .edited = result.edited };
    return record_success(conclusion, memory, describe_reading(conclusion->arena, feed, &result));
}

static enum status conclude_body(struct conclusion *conclusion)
{
    const struct fetch_reply *reply = conclusion->reply;
    struct poll_memory *memory = &conclusion->memory;
    memory->etag = reply->etag;
    memory->last_modified = reply->last_modified;
    memory->fetched_at = clock_now();
    memory->body_key = FINGERPRINT(reply->body);
    if (fingerprint_equal(memory->body_key, conclusion->source->memory.body_key))
        return record_success(conclusion, *memory, "unchanged");

    const struct feed_input input =
        reply_as_input(conclusion->arena, conclusion->settings, reply, conclusion->source->timezone);
    const enum status st = feed_parse(conclusion->arena, &input, &conclusion->feed);
    if (st != ST_OK)
        return record_failure(conclusion, arena_strdup(conclusion->arena, status_cause(st)));
    return db_transaction(conclusion->db, store_feed, conclusion);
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

enum status visit_conclude(struct db *db, struct arena *arena, const struct fetch_settings *settings,
                           const struct visit *visit, const struct fetch_reply *reply, struct visit_outcome *out)
{
    struct conclusion conclusion = { db, arena, settings, &visit->source, reply, out, .memory = visit->source.memory };
    conclusion.memory.failures = 0;
    conclusion.memory.moving_to = reply->moved_to;
    *out = (struct visit_outcome){ .kind = VISIT_UNCHANGED };

    const bool was_conditional = visit->request.etag || visit->request.last_modified;
    enum status st = reply_check(reply);
    if (st == ST_OK)
        st = conclude_body(&conclusion);
    else if (reply->st == ST_OK && reply->code == 304 && was_conditional)
        st = record_success(&conclusion, conclusion.memory, "not modified");
    else
        st = record_failure(&conclusion, arena_strdup(arena, status_cause(st)));

    if (st == ST_NOT_FOUND) {
        *out = (struct visit_outcome){ .kind = VISIT_OVERTAKEN, .result = "removed, or taken over by another poller" };
        return ST_OK;
    }
    return st == ST_OK || st == ST_UNAVAILABLE ? st : record_mishap(conclusion, st);
}
