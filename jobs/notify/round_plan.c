/* Who is in a round's next stretch, and what each is told. */
#include "jobs/notify/round.h"

#define STRETCH_BYTES (2 * MIB)

static size_t stretch_size(const struct round *round)
{
    const struct route_out *route = round->route;
    size_t size = route->stretch_size;
    /* A tenth of a second's worth keeps the pace even; a gateway would rather have few, full batches. */
    const size_t paced = (size_t)route->limits.a_second / (route->channel == CHANNEL_GATEWAY ? 1 : 10);
    if (route->limits.a_second && paced < size)
        size = paced;
    const size_t fitting = STRETCH_BYTES / (strlen(round->batch.notice.body) + 1);
    size = fitting < size ? fitting : size;
    return size ? size : 1;
}

static bool heeds_preferences(const struct batch *batch)
{
    return batch->kind == CAMPAIGN_ORDINARY || batch->kind == CAMPAIGN_ALERT || batch->kind == CAMPAIGN_SINGLE;
}

static void let_sleep(struct round *round, size_t place, unix_time until)
{
    round->places[place].tried = true;
    if (round->batch.expires_at != TIME_NONE && round->batch.expires_at <= until)
        round_set_fate(round, place, FATE_SKIPPED);
    else if (!round->wake_at || until < round->wake_at)
        round->wake_at = until;
}

/* Both lists are in order of id. */
static void admit(struct round *round, const size_t *places, size_t count, const struct recipient *people, size_t found)
{
    const struct recipient *end = people + found;
    for (const size_t *place = places; place < places + count; place++) {
        const bool is_found = people < end && people->id == round->batch.subscriber_ids.items[*place];
        const struct recipient *person = is_found ? people++ : NULL;
        if (!person)
            round_set_fate(round, *place, FATE_SKIPPED);
        else if (person->quiet_until != TIME_NONE && heeds_preferences(&round->batch))
            let_sleep(round, *place, person->quiet_until);
        else
            round->stretch.letters[round->stretch.count++] = (struct letter){ .place = *place, .to = person };
    }
}

static enum status choose(struct round *round)
{
    const size_t most = stretch_size(round);
    size_t places[BATCH_SIZE];
    int64_t ids[BATCH_SIZE];
    size_t count = 0;
    for (size_t place = 0; place < round->batch.subscriber_ids.count && count < most; place++) {
        if (round->places[place].fate == FATE_WAITING && !round->places[place].tried) {
            ids[count] = round->batch.subscriber_ids.items[place];
            places[count++] = place;
        }
    }
    if (!count) {
        round->end = ROUND_TRIED_ALL;
        return ST_OK;
    }
    enum course course = COURSE_GO;
    enum status st = batch_course(round->route->db, &round->scratch, &round->batch, &course);
    if (st != ST_OK || course != COURSE_GO) {
        round->end = course == COURSE_OVER ? ROUND_DROPPED : course == COURSE_PAUSED ? ROUND_SET_ASIDE : ROUND_GOES_ON;
        return st;
    }
    const struct recipient *people = NULL;
    size_t found = 0;
    round->stretch.letters = arena_alloc_array(&round->scratch, count, sizeof *round->stretch.letters);
    st = batch_recipients(round->route->db, &round->scratch, round->batch.kind, (struct int_list){ ids, count },
                          &people, &found);
    if (st == ST_OK)
        admit(round, places, count, people, found);
    return st;
}

static void close_ranks(struct round *round)
{
    struct stretch *stretch = &round->stretch;
    size_t kept = 0;
    for (size_t i = 0; i < stretch->count; i++)
        if (round->places[stretch->letters[i].place].fate != FATE_SKIPPED)
            stretch->letters[kept++] = stretch->letters[i];
    stretch->count = kept;
}

static enum status skip_the_capped(struct round *round)
{
    const struct letter *capped[BATCH_SIZE];
    int64_t ids[BATCH_SIZE];
    int64_t messages[BATCH_SIZE];
    size_t count = 0;
    for (const struct letter *it = round->stretch.letters; it < round->stretch.letters + round->stretch.count; it++) {
        if (it->to->has_cap) {
            ids[count] = it->to->id;
            messages[count] = message_number(round->batch.id, it->place);
            capped[count++] = it;
        }
    }
    if (!count)
        return ST_OK;
    struct int_list allowed = { 0 };
    const enum status st = batch_count_against_caps(round->route->db, &round->scratch, (struct int_list){ ids, count },
                                                    (struct int_list){ messages, count }, &allowed);
    for (size_t i = 0, next = 0; st == ST_OK && i < count; i++) {
        if (next < allowed.count && allowed.items[next] == ids[i])
            next++;
        else
            round_set_fate(round, capped[i]->place, FATE_SKIPPED);
    }
    close_ranks(round);
    return st;
}

static enum status ask_provider(struct round *round)
{
    struct allowance allowance;
    const enum status st = provider_allow(round->route->db, &round->scratch, round->task.label, &round->route->limits,
                                          round->stretch.count, batch_is_urgent(&round->batch), &allowance);
    if (st != ST_OK)
        return st;
    round->stretch.count = allowance.granted;
    round->not_before_ms = clock_ms() + allowance.wait_ms;
    if (allowance.held) {
        round->end = ROUND_SET_ASIDE;
        round->hold_provider_ms = allowance.wait_ms;
        round->problem = outcome_of(VERDICT_UNSENT, "waiting: %s", allowance.held);
        round->problem_is_unsaved = true;
    }
    return ST_OK;
}

/* Someone who has confirmed already is shown their choices instead. */
static const char *confirmation_link(struct round *round, const struct recipient *to)
{
    const struct ticket ticket =
        ticket_make(round->route->secret, to->active ? TICKET_SUBSCRIBER : TICKET_CONFIRM, to->id);
    return arena_printf(&round->scratch, "%s%s%s", round->route->settings->site.url,
                        to->active ? PATH_PREFERENCES : PATH_CONFIRM, ticket.text);
}

static enum status write_letter(struct round *round, struct letter *letter)
{
    const struct route_out *route = round->route;
    const struct batch *batch = &round->batch;
    const struct recipient *to = letter->to;
    letter->id = ticket_make(route->secret, TICKET_MESSAGE, message_number(batch->id, letter->place));
    const struct catalogue *theirs = catalogue_for(span_of(field_find(to->fields, span_of(FIELD_LANGUAGE))));
    letter->words = theirs ? theirs : catalogue_for_site(route->settings);
    letter->tracked = route->settings->notify.tracking && to->tracked && batch->kind != CAMPAIGN_CONFIRMATION;
    letter->notice =
        notice_fill(&round->scratch, &batch->notice, to->fields, channel_is_push(route->channel) ? NULL : to->address);
    if (batch->kind == CAMPAIGN_CONFIRMATION)
        letter->notice.url = confirmation_link(round, to);
    if (batch->kind != CAMPAIGN_DIGEST)
        return arena_status(&round->scratch);
    letter->notice.title = catalogue_fill(&round->scratch, letter->words, "alerts_digest_title", batch->site_name);
    const enum status st = digest_fill(route->db, route->settings, &round->views, route->channel, letter);
    if (st == ST_OK && !letter->headline_count)
        round_set_fate(round, letter->place, FATE_SKIPPED);
    return st == ST_OK ? arena_status(&round->scratch) : st;
}

enum status round_plan(struct round *round)
{
    struct stretch *stretch = &round->stretch;
    enum status st = choose(round);
    if (st == ST_OK && stretch->count && heeds_preferences(&round->batch))
        st = skip_the_capped(round);
    if (st == ST_OK && stretch->count)
        st = ask_provider(round);
    for (size_t i = 0; st == ST_OK && i < stretch->count; i++)
        st = write_letter(round, &stretch->letters[i]);
    if (round->batch.kind == CAMPAIGN_DIGEST)
        close_ranks(round);
    return st;
}
