#include "jobs/fetch/poller.h"

#include <stdlib.h>

#include "app/core/metrics.h"
#include "jobs/fetch/due_queue.h"
#include "jobs/fetch/hubs.h"
#include "jobs/fetch/trip.h"
#include "jobs/parse/feed.h"

#define QUEUE_MEMORY (512 * MIB)
#define VISIT_MEMORY (32 * MIB) /* it takes a few hundred bytes, but for reading robots.txt rules */

enum {
    RELIST_EVERY_MS = 5000,
    LEASE_MARGIN_MS = 120000, /* past the fetch's own limit, for the replies queued before it */
    STORING_SLICE_MS = 40,    /* then the transfers get a turn, or their time would run out unread */
    LONGEST_WAIT_MS = 100,
    SHORTEST_WAIT_MS = 10,
    GOOD_BATCH = 32,           /* worth a statement at once; fewer wait a moment for company */
    HUB_REQUESTS_AWAITED = 30, /* by a round that has nothing else left to do; the next makes the rest */
};

/* A source's trip, or a request to a hub. */
struct flight {
    struct flight *next, **link;
    struct flight *next_resting;
    int64_t ready_at_ms; /* while it rests between visits */
    struct arena arena;
    struct trip trip;
    int64_t subscription_id;
};

struct poller {
    struct poll_round *round;
    struct fetcher *fetcher;
    struct flight *flights;
    struct flight *resting;
    struct due_queue queue;
    struct arena queue_arena;
    struct arena scratch;
    int64_t relist_at_ms;
    int64_t claimed_at_ms;
    int64_t hubs_at_ms;
    bool hubs_have_more;
    size_t hub_requests;
};

static enum status list_due(struct poller *poller)
{
    struct poll_round *round = poller->round;
    poller->queue = (struct due_queue){ 0 };
    arena_reset(&poller->queue_arena);
    struct due_list due;
    const enum status st = source_due(round->db, &poller->queue_arena, &round->filter, &due);
    if (st != ST_OK)
        return st;
    round->totals.due = round->totals.polled + fetcher_count(poller->fetcher) + due.count;
    round->totals.held = due.held;
    /* A forced round comes first, and whole; what follows it keeps to the schedule. */
    poller->relist_at_ms = round->filter.force ? INT64_MAX : clock_ms() + RELIST_EVERY_MS;
    round->filter.force = false;
    return due_queue_make(&poller->queue_arena, due, round->settings->fetch.host_delay_ms, &poller->queue);
}

static void land(struct flight *flight)
{
    *flight->link = flight->next;
    if (flight->next)
        flight->next->link = flight->link;
    arena_free(&flight->arena);
    free(flight);
}

static struct flight *new_flight(struct poller *poller)
{
    struct flight *flight = malloc(sizeof *flight);
    if (!flight)
        return NULL;
    *flight = (struct flight){ .next = poller->flights, .link = &poller->flights, .arena = arena_make(VISIT_MEMORY) };
    if (flight->next)
        flight->next->link = &flight->next;
    poller->flights = flight;
    return flight;
}

static void end_trip(struct poller *poller, struct flight *flight)
{
    struct poll_round *round = poller->round;
    const struct visit *visit = &flight->trip.visit;
    struct arena arena = arena_make(MIB);
    const struct visit_outcome outcome = trip_outcome(&arena, &flight->trip);
    round->totals.polled++;
    round->totals.unchanged += outcome.kind == VISIT_UNCHANGED;
    round->totals.failed += outcome.kind == VISIT_FAILED;
    round->totals.added += outcome.added;
    round->totals.edited += outcome.edited;
    metrics_count(COUNT_POLLS_READ, outcome.kind == VISIT_READ);
    metrics_count(COUNT_POLLS_UNCHANGED, outcome.kind == VISIT_UNCHANGED);
    metrics_count(COUNT_POLLS_FAILED, outcome.kind == VISIT_FAILED);
    metrics_count(COUNT_ARTICLES_POLLED, outcome.added);
    /* A source's troubles are its status, not the job's: from cron, a line here would be a mail. */
    log_debug("polled", log_int("source", visit->source.id), log_text("result", outcome.result));
    round->on_visit(round->context, visit, &outcome);
    arena_free(&arena);
    land(flight);
}

static void rest(struct poller *poller, struct flight *flight, int64_t wait_ms)
{
    flight->ready_at_ms = clock_ms() + wait_ms;
    flight->next_resting = poller->resting;
    poller->resting = flight;
}

static void look_at_hubs_soon(struct poller *poller)
{
    poller->hubs_at_ms = 0;
    poller->hubs_have_more = true;
}

static enum status end_visit(struct poller *poller, struct arena *arena, struct flight *flight,
                             const struct fetch_reply *reply)
{
    const struct visit *visit = &flight->trip.visit;
    struct visit_outcome outcome;
    const enum status st = visit_conclude(poller->round->db, arena, poller->round->settings, visit, reply, &outcome);
    if (st != ST_OK)
        return st;
    if (outcome.has_hub_changed)
        look_at_hubs_soon(poller);
    if (trip_note(&flight->trip, &outcome))
        rest(poller, flight, visit->wait_ms);
    else
        end_trip(poller, flight);
    return ST_OK;
}

static enum status start_visit(struct poller *poller, struct flight *flight, const struct claimed_source *source)
{
    struct trip *trip = &flight->trip;
    arena_reset(&flight->arena);
    enum status st =
        visit_plan(poller->round->db, &flight->arena, poller->round->settings, source, trip->wants_poll, &trip->visit);
    if (st != ST_OK || trip->visit.request.url)
        return st == ST_OK ? fetcher_start(poller->fetcher, &trip->visit.request, flight) : st;
    struct arena arena = arena_make(MIB); /* the scratch holds the rest of the batch */
    st = end_visit(poller, &arena, flight, NULL);
    arena_free(&arena);
    return st;
}

static enum status launch(struct poller *poller, const struct due_source *due, const struct claimed_source *source)
{
    struct flight *flight = new_flight(poller);
    if (!flight)
        return status_fail(ST_NO_MEMORY, "out of memory");
    trip_start(&flight->trip, due);
    return start_visit(poller, flight, source);
}

static struct claim_terms terms_of(const struct poller *poller)
{
    const struct fetch_settings *settings = &poller->round->settings->fetch;
    return (struct claim_terms){ settings->timeout_ms + LEASE_MARGIN_MS, settings->host_delay_ms };
}

static int64_t not_too_soon(int64_t wait_ms)
{
    return wait_ms > SHORTEST_WAIT_MS ? wait_ms : SHORTEST_WAIT_MS;
}

static enum status claim_and_launch(struct poller *poller)
{
    const int64_t now = clock_ms();
    const size_t room = fetcher_room(poller->fetcher);
    if (!poller->queue.count || !room || now < poller->queue.ready_at_ms ||
        (room < GOOD_BATCH && fetcher_count(poller->fetcher) && now < poller->claimed_at_ms + SHORTEST_WAIT_MS))
        return ST_OK;
    poller->claimed_at_ms = now;

    struct arena *arena = &poller->scratch;
    arena_reset(arena);
    struct due_batch batch;
    enum status st = due_queue_take(&poller->queue, arena, room, now, &batch);
    struct claim_answer *answers = arena_alloc_array(arena, batch.sources.count, sizeof *answers);
    if (st != ST_OK || !answers || !batch.sources.count)
        return arena_status(arena);

    st = source_claim(poller->round->db, arena, batch.sources, terms_of(poller), answers);
    for (size_t i = 0; st == ST_OK && i < batch.sources.count; i++) {
        if (answers[i].verdict == CLAIM_WON)
            st = launch(poller, &batch.sources.items[i], &answers[i].source);
        else if (answers[i].verdict == CLAIM_LATER)
            due_queue_put_back(&poller->queue, batch.entries[i], clock_ms() + not_too_soon(answers[i].wait_ms));
    }
    return st;
}

static enum status resume(struct poller *poller, struct flight *flight)
{
    const struct claimed_source *source = &flight->trip.visit.source;
    const struct due_source due = { .id = source->id, .claim = source->claim };
    struct claim_answer answer;
    arena_reset(&poller->scratch);
    const enum status st =
        source_claim(poller->round->db, &poller->scratch, (struct due_list){ &due, 1, 0 }, terms_of(poller), &answer);
    if (st != ST_OK)
        return st;
    if (answer.verdict == CLAIM_WON)
        return start_visit(poller, flight, &answer.source);
    if (answer.verdict == CLAIM_LATER)
        rest(poller, flight, not_too_soon(answer.wait_ms));
    else
        end_trip(poller, flight);
    return ST_OK;
}

/* What a trip has left to do is in the database, so one that the job's end cuts short is taken up by the next. */
static enum status resume_rested(struct poller *poller)
{
    const bool may_continue = job_may_continue(poller->round->job);
    const int64_t now = clock_ms();
    struct flight *flight = poller->resting;
    poller->resting = NULL;
    enum status st = ST_OK;
    for (struct flight *next = NULL; st == ST_OK && flight; flight = next) {
        next = flight->next_resting;
        if (!may_continue)
            end_trip(poller, flight);
        else if (flight->ready_at_ms <= now && fetcher_room(poller->fetcher))
            st = resume(poller, flight);
        else
            rest(poller, flight, flight->ready_at_ms - clock_ms());
    }
    return st;
}

static enum status ask_hubs(struct poller *poller)
{
    const size_t room = clock_ms() < poller->hubs_at_ms ? 0 : fetcher_room(poller->fetcher);
    if (!room || !job_may_continue(poller->round->job))
        return ST_OK;
    struct hub_batch batch;
    arena_reset(&poller->scratch);
    enum status st = hubs_claim(poller->round->db, &poller->scratch, poller->round->settings, room, &batch);
    for (size_t i = 0; st == ST_OK && i < batch.count; i++) {
        struct flight *flight = new_flight(poller);
        if (!flight)
            return status_fail(ST_NO_MEMORY, "out of memory");
        flight->subscription_id = batch.items[i].subscription_id;
        st = fetcher_start(poller->fetcher, &batch.items[i].request, flight);
    }
    poller->hub_requests += batch.count;
    poller->hubs_have_more = batch.wait_ms > 0 && batch.wait_ms <= RELIST_EVERY_MS;
    poller->hubs_at_ms = clock_ms() + (batch.wait_ms ? not_too_soon(batch.wait_ms) : RELIST_EVERY_MS);
    return st;
}

static enum status end_hub_request(struct poller *poller, struct flight *flight, const struct fetch_reply *reply)
{
    const struct poll_round *round = poller->round;
    const enum status st =
        hubs_conclude(round->db, &poller->scratch, &round->settings->fetch, flight->subscription_id, reply);
    land(flight);
    if (round->job->follow || poller->queue.count || poller->hub_requests < HUB_REQUESTS_AWAITED)
        look_at_hubs_soon(poller);
    return st;
}

static enum status store_replies(struct poller *poller)
{
    const int64_t until = clock_ms() + STORING_SLICE_MS;
    enum status st = ST_OK;
    while (st == ST_OK && clock_ms() < until) {
        struct fetch_reply reply;
        void *tag = NULL;
        arena_reset(&poller->scratch);
        status_forget();
        if (!fetcher_next(poller->fetcher, &poller->scratch, &reply, &tag))
            break;
        struct flight *flight = tag;
        st = flight->subscription_id ? end_hub_request(poller, flight, &reply)
                                     : end_visit(poller, &poller->scratch, flight, &reply);
    }
    return st;
}

static int64_t wait_ms(const struct poller *poller)
{
    const int64_t now = clock_ms();
    int64_t ready_at_ms = poller->queue.count ? poller->queue.ready_at_ms : now + LONGEST_WAIT_MS;
    for (const struct flight *flight = poller->resting; flight; flight = flight->next_resting)
        ready_at_ms = flight->ready_at_ms < ready_at_ms ? flight->ready_at_ms : ready_at_ms;
    if (ready_at_ms <= now && !fetcher_count(poller->fetcher))
        return 0;
    return ready_at_ms - now < LONGEST_WAIT_MS ? not_too_soon(ready_at_ms - now) : LONGEST_WAIT_MS;
}

static bool has_work(const struct poller *poller)
{
    const struct job *job = poller->round->job;
    const bool awaits_hub = poller->hubs_have_more && poller->hub_requests < HUB_REQUESTS_AWAITED;
    return poller->queue.count || poller->flights || ((job->follow || awaits_hub) && job_may_continue(job));
}

static enum status work(struct poller *poller)
{
    const struct job *job = poller->round->job;
    enum status st = list_due(poller);
    while (st == ST_OK && !job_was_signalled()) {
        if (!job_may_continue(job))
            poller->queue = (struct due_queue){ 0 };
        else if (job->follow && clock_ms() >= poller->relist_at_ms)
            st = list_due(poller);
        else if (poller->relist_at_ms == INT64_MAX && !poller->queue.count)
            poller->relist_at_ms = 0;
        if (st == ST_OK)
            st = claim_and_launch(poller);
        if (st == ST_OK)
            st = resume_rested(poller);
        if (st == ST_OK)
            st = ask_hubs(poller);
        if (!has_work(poller))
            break;
        if (st == ST_OK)
            st = fetcher_drive(poller->fetcher, wait_ms(poller));
        if (st == ST_OK)
            st = store_replies(poller);
    }
    return st;
}

enum status poller_run(struct poll_round *round)
{
    const size_t max_bytes = (size_t)round->settings->fetch.max_bytes;
    struct poller poller = {
        .round = round,
        .queue_arena = arena_make(QUEUE_MEMORY),
        .scratch = arena_make(feed_arena_limit(2 * max_bytes)), /* once to parse, once to store */
    };
    enum status st = fetcher_create(round->settings, &poller.fetcher);
    if (st == ST_OK)
        st = work(&poller);

    /* Sources left under way are free again as soon as our connection closes, or their leases end. */
    fetcher_free(poller.fetcher);
    for (struct flight *flight = poller.flights, *next = NULL; flight; flight = next) {
        next = flight->next;
        land(flight);
    }
    arena_free(&poller.queue_arena);
    arena_free(&poller.scratch);
    return st;
}
