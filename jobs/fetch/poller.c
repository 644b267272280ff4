#include "jobs/fetch/poller.h"

#include <stdlib.h>

#include "app/core/url.h"
#include "jobs/fetch/due_queue.h"
#include "jobs/parse/feed.h"

#define QUEUE_MEMORY (512 * MIB)
#define VISIT_MEMORY (64 * KIB)

enum {
    RELIST_EVERY_MS = 5000,
    LEASE_MARGIN_MS = 120000, /* past the fetch's own limit, for the replies queued before it */
    STORING_SLICE_MS = 40,    /* then the transfers get a turn, or their time would run out unread */
    LONGEST_WAIT_MS = 100,
    SHORTEST_WAIT_MS = 10,
    GOOD_BATCH = 32, /* worth a statement at once; fewer wait a moment for company */
};

/* A visit under way. */
struct flight {
    struct flight *next, **link;
    struct arena arena;
    struct visit visit;
};

struct poller {
    struct poll_round *round;
    struct fetcher *fetcher;
    struct flight *flights;
    struct due_queue queue;
    struct arena queue_arena;
    struct arena scratch;
    int64_t relist_at_ms;
    int64_t claimed_at_ms;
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

static enum status launch(struct poller *poller, const struct claimed_source *source)
{
    struct flight *flight = malloc(sizeof *flight);
    if (!flight)
        return status_fail(ST_NO_MEMORY, "out of memory");
    *flight = (struct flight){ .next = poller->flights, .link = &poller->flights, .arena = arena_make(VISIT_MEMORY) };
    if (flight->next)
        flight->next->link = &flight->next;
    poller->flights = flight;
    const enum status st = visit_plan(&flight->arena, source, &flight->visit);
    return st == ST_OK ? fetcher_start(poller->fetcher, &flight->visit.request, flight) : st;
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
    const struct fetch_settings *settings = &poller->round->settings->fetch;
    const struct claim_terms terms = { settings->timeout_ms + LEASE_MARGIN_MS, settings->host_delay_ms };
    arena_reset(arena);
    struct due_batch batch;
    enum status st = due_queue_take(&poller->queue, arena, room, now, &batch);
    struct claim_answer *answers = arena_alloc_array(arena, batch.sources.count, sizeof *answers);
    if (st != ST_OK || !answers || !batch.sources.count)
        return arena_status(arena);

    st = source_claim(poller->round->db, arena, batch.sources, terms, answers);
    for (size_t i = 0; st == ST_OK && i < batch.sources.count; i++) {
        const int64_t wait_ms = answers[i].wait_ms > SHORTEST_WAIT_MS ? answers[i].wait_ms : SHORTEST_WAIT_MS;
        if (answers[i].verdict == CLAIM_WON)
            st = launch(poller, &answers[i].source);
        else if (answers[i].verdict == CLAIM_LATER)
            due_queue_put_back(&poller->queue, batch.entries[i], clock_ms() + wait_ms);
    }
    return st;
}

static void tally(struct poller *poller, const struct visit *visit, const struct visit_outcome *outcome)
{
    struct poll_round *round = poller->round;
    round->totals.polled++;
    round->totals.unchanged += outcome->kind == VISIT_UNCHANGED;
    round->totals.failed += outcome->kind == VISIT_FAILED;
    round->totals.added += outcome->added;
    round->totals.edited += outcome->edited;
    /* A source's troubles are its status, not the job's: from cron, a line here would be a mail. */
    log_debug("polled", log_int("source", visit->source.id),
              log_text("url", url_redact(&poller->scratch, visit->source.url)), log_text("result", outcome->result));
    round->on_visit(round->context, visit, outcome);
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
        struct visit_outcome outcome;
        st = visit_conclude(poller->round->db, &poller->scratch, &poller->round->settings->fetch, &flight->visit,
                            &reply, &outcome);
        if (st == ST_OK)
            tally(poller, &flight->visit, &outcome);
        land(flight);
    }
    return st;
}

static int64_t wait_ms(const struct poller *poller)
{
    const int64_t until_ready = poller->queue.count ? poller->queue.ready_at_ms - clock_ms() : LONGEST_WAIT_MS;
    if (until_ready <= 0 && !fetcher_count(poller->fetcher))
        return 0;
    return until_ready < SHORTEST_WAIT_MS  ? SHORTEST_WAIT_MS
           : until_ready < LONGEST_WAIT_MS ? until_ready
                                           : LONGEST_WAIT_MS;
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
        if (!poller->queue.count && !fetcher_count(poller->fetcher) && !(job->follow && job_may_continue(job)))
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
