#include "jobs/notify/round.h"

#include <stdlib.h>

#include "app/store/delivery.h"
#include "app/store/job_counters.h"

#define ROUND_MEMORY (256 * MIB)
#define LONGEST_WAIT DAY

enum { DEFERRALS_THAT_BLAME_THE_PROVIDER = 10 };

struct round *round_begin(const struct route_out *route, const struct queue *queue, const struct task *task,
                          struct carrier *carrier)
{
    struct round *round = calloc(1, sizeof *round);
    if (!round)
        return NULL;
    round->route = route;
    round->queue = queue;
    round->carrier = carrier;
    round->arena = arena_make(ROUND_MEMORY);
    round->scratch = arena_make(ROUND_MEMORY);
    round->task = *task;
    round->task.label = arena_strdup(&round->arena, task->label);
    round->views.arena = &round->arena;
    round->stretch.batch = &round->batch;
    round->stretch.secret = route->secret;
    round->renew_at_ms = clock_ms() + queue->lease_ms / 3;
    if (round->task.label)
        return round;
    round_free(round);
    return NULL;
}

void round_free(struct round *round)
{
    if (round) {
        arena_free(&round->scratch);
        arena_free(&round->arena);
    }
    free(round);
}

void round_lose(struct round *round)
{
    log_warning("batch was taken over", log_int("batch", round->task.id));
    round->end = ROUND_LOST;
    round->stretch.halted = true;
}

static enum status load(struct round *round)
{
    const enum status st =
        batch_load(round->route->db, &round->arena, round->route->settings, round->task.id, &round->batch);
    for (size_t place = 0; st == ST_OK && place < round->batch.marks.len; place++) {
        round->places[place].fate = (uint8_t)mark_fate((uint8_t)round->batch.marks.data[place]);
        if (round->places[place].fate == FATE_FLYING)
            round_set_fate(round, place, FATE_UNKNOWN);
    }
    return st;
}

static enum fate fate_after(const struct round *round, enum verdict verdict)
{
    if (verdict == VERDICT_SENT)
        return FATE_SENT;
    if (verdict == VERDICT_REFUSED || verdict == VERDICT_NO_SUCH_ADDRESS)
        return FATE_FAILED;
    return verdict == VERDICT_DOUBT && round->batch.at_most_once ? FATE_UNKNOWN : FATE_WAITING;
}

static void take_outcome(struct round *round, const struct letter *letter)
{
    const enum verdict verdict = letter->outcome.verdict;
    struct place *place = &round->places[letter->place];
    round_set_fate(round, letter->place, fate_after(round, verdict));
    place->tried = verdict != VERDICT_UNSENT && verdict != VERDICT_THROTTLED;
    round->has_failures = round->has_failures || (place->tried && place->fate == FATE_WAITING);
    place->is_dead_address = verdict == VERDICT_NO_SUCH_ADDRESS;
    if (place->is_dead_address && !channel_is_push(round->route->channel))
        place->news = NEWS_BOUNCED;
    if (verdict != VERDICT_UNSENT && verdict != VERDICT_SENT) {
        const int64_t wait = letter->outcome.wait < LONGEST_WAIT ? letter->outcome.wait : LONGEST_WAIT;
        const int64_t longest = wait > round->problem.wait ? wait : round->problem.wait;
        round->problem = letter->outcome;
        round->problem.wait = longest;
        round->problem_is_unsaved = true;
    }
}

/* Tells the other senders how the provider took the stretch. */
static enum status report_provider(struct round *round, const size_t *with)
{
    const struct route_out *route = round->route;
    const char *name = round->task.label;
    const char *why = round->problem.cause;
    const int64_t backoff = route->settings->notify.backoff;
    const int64_t asked = round->problem.wait;
    const bool worked = with[VERDICT_SENT] || with[VERDICT_REFUSED] || with[VERDICT_NO_SUCH_ADDRESS];
    round->problem.wait = 0;
    if (!worked && with[VERDICT_OUTAGE])
        round->end = ROUND_TRIED_ALL;
    if (with[VERDICT_THROTTLED] || (asked && (with[VERDICT_OUTAGE] || with[VERDICT_DOUBT])))
        return provider_throttled(route->db, &round->scratch, name, asked ? asked : backoff ? backoff : 1, why);
    if (worked)
        return provider_worked(route->db, &round->scratch, name);
    if (with[VERDICT_OUTAGE] || with[VERDICT_DOUBT] || with[VERDICT_LATER] >= DEFERRALS_THAT_BLAME_THE_PROVIDER)
        return provider_failed(route->db, &round->scratch, name, backoff, why);
    return ST_OK;
}

static enum status land(struct round *round)
{
    size_t with[VERDICT_NO_SUCH_ADDRESS + 1] = { 0 };
    round->flying = false;
    if (round->end == ROUND_LOST)
        return ST_OK;
    for (size_t i = 0; i < round->stretch.count; i++) {
        take_outcome(round, &round->stretch.letters[i]);
        with[round->stretch.letters[i].outcome.verdict]++;
    }
    if (round->problem_is_unsaved)
        log_warning("messages were not taken", log_int("campaign", round->batch.campaign_id),
                    log_text("provider", round->task.label), log_text("cause", round->problem.cause),
                    log_int("count", (int64_t)(round->stretch.count - with[VERDICT_SENT])));
    return report_provider(round, with);
}

static struct task_outcome settlement(const struct round *round)
{
    struct task_outcome outcome = { &round->task, TASK_FORGET, round->problem.cause[0] ? round->problem.cause : NULL,
                                    0 };
    /* Those who are only asleep must not go into a dead letter. */
    const bool would_bury_sleepers = round->wake_at && round->task.attempts >= round->queue->most_attempts;
    if (round->end == ROUND_DROPPED)
        return outcome;
    if (round->has_failures && !would_bury_sleepers && round->end == ROUND_TRIED_ALL) {
        outcome.fate = TASK_RETRY;
    } else if (round->end == ROUND_SET_ASIDE) {
        outcome.fate = TASK_POSTPONE;
    } else if (round->wake_at) {
        outcome.fate = TASK_POSTPONE;
        outcome.wait = round->wake_at - clock_now();
    }
    return outcome;
}

static enum status write_down(void *context)
{
    struct round *round = context;
    struct db *db = round->route->db;
    struct mark_change changes[BATCH_SIZE];
    int64_t dead[BATCH_SIZE];
    size_t count = 0;
    size_t dead_count = 0;
    for (size_t i = 0; i < round->batch.subscriber_ids.count; i++) {
        const struct place *place = &round->places[i];
        if (place->unsaved)
            changes[count++] = (struct mark_change){ i, (enum fate)place->fate, place->news };
        if (place->unsaved && place->is_dead_address)
            dead[dead_count++] = round->batch.subscriber_ids.items[i];
    }
    enum status st = queue_renew(db, &round->scratch, round->queue, &round->task, count > 0);
    if (st == ST_OK && (count || round->problem_is_unsaved))
        st = marks_change(db, &round->scratch, round->batch.id, changes, count,
                          round->problem_is_unsaved ? round->problem.cause : NULL);
    if (st == ST_OK)
        st = subscriber_retire(db, &round->scratch, (struct int_list){ dead, dead_count },
                               channel_is_push(round->route->channel) ? ENDING_GONE : ENDING_BOUNCED);
    if (st != ST_OK || round->end == ROUND_GOES_ON)
        return st;
    const struct task_outcome outcome = settlement(round);
    return queue_settle(db, &round->scratch, round->queue, &outcome, 1);
}

static bool needs_saving(const struct round *round)
{
    for (size_t i = 0; i < round->batch.subscriber_ids.count; i++)
        if (round->places[i].unsaved)
            return true;
    return round->end != ROUND_GOES_ON || round->problem_is_unsaved || clock_ms() >= round->renew_at_ms;
}

/* Says whether any of what was saved was a bounce. */
static bool note_saved(struct round *round)
{
    bool bounced = false;
    for (struct place *place = round->places; place < round->places + BATCH_SIZE; place++) {
        if (place->unsaved) {
            mark_count(place->fate, 1, round->route->totals);
            job_counters_note_delivery(round->route->channel, (enum fate)place->fate);
        }
        bounced = bounced || (place->unsaved && place->news);
        place->unsaved = false;
    }
    round->problem_is_unsaved = false;
    round->renew_at_ms = clock_ms() + round->queue->lease_ms / 3;
    round->settled = round->end != ROUND_GOES_ON;
    return bounced;
}

static enum status save(struct round *round)
{
    const struct route_out *route = round->route;
    enum status st = db_transaction(route->db, write_down, round);
    if (st == ST_OK && note_saved(round))
        st = delivery_judge(route->db, &round->scratch, &route->settings->mail, round->batch.campaign_id);
    return st;
}

static void mark_stretch(struct round *round, enum fate fate)
{
    for (size_t i = 0; round->batch.at_most_once && i < round->stretch.count; i++)
        round_set_fate(round, round->stretch.letters[i].place, fate);
}

static enum status go_on(struct round *round, enum round_order order)
{
    arena_reset(&round->scratch);
    round->stretch.count = 0;
    if (order == ORDER_STOP && round->end == ROUND_GOES_ON)
        round->end = ROUND_SET_ASIDE;
    enum status st = ST_OK;
    if (round->end == ROUND_GOES_ON && order == ORDER_SEND && clock_ms() >= round->not_before_ms)
        st = round_plan(round);
    if (st != ST_OK)
        return st;
    mark_stretch(round, FATE_FLYING);
    st = needs_saving(round) ? save(round) : ST_OK;
    if (st != ST_OK) {
        mark_stretch(round, FATE_WAITING); /* the commit may have happened, but we know that nothing has left */
    } else if (round->stretch.count) {
        round->flying = true;
        round->carrier->send(round->carrier, &round->stretch);
    }
    return st;
}

static enum status keep_lease(struct round *round)
{
    if (round->end == ROUND_LOST || clock_ms() < round->renew_at_ms)
        return ST_OK;
    const enum status st = queue_renew(round->route->db, &round->scratch, round->queue, &round->task, false);
    if (st == ST_OK)
        round->renew_at_ms = clock_ms() + round->queue->lease_ms / 3;
    return st;
}

enum status round_advance(struct round *round, enum round_order order)
{
    enum status st = round->batch.id || round->end == ROUND_LOST ? ST_OK : load(round);
    if (order == ORDER_STOP)
        round->stretch.halted = true;
    if (st == ST_OK && round->flying)
        st = round->stretch.unfinished ? keep_lease(round) : land(round);
    if (st == ST_OK && !round->flying && !round_is_over(round))
        st = go_on(round, order);
    if (st != ST_NOT_FOUND)
        return st;
    round_lose(round);
    return ST_OK;
}
