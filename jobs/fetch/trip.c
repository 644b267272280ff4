#include "jobs/fetch/trip.h"

#include <stdio.h>

void trip_start(struct trip *trip, const struct due_source *due)
{
    *trip = (struct trip){ .wants_poll = due->poll, .has_links_due = due->links, .sum = { .kind = VISIT_READ } };
}

bool trip_note(struct trip *trip, const struct visit_outcome *outcome)
{
    trip->sum.added += outcome->added;
    trip->sum.edited += outcome->edited;
    if (outcome->kind == VISIT_FOLLOW_UP) {
        trip->has_links_due = outcome->has_links_due;
        trip->links_asked += trip->visit.step == STEP_LINK;
        trip->added_by_links += outcome->added;
        if (outcome->result)
            snprintf(trip->problem, sizeof trip->problem, "%s", outcome->result);
        return trip->wants_poll || trip->has_links_due;
    }
    trip->wants_poll = false;
    trip->has_links_due = trip->has_links_due || outcome->has_links_due;
    trip->sum.kind = outcome->kind;
    snprintf(trip->poll_result, sizeof trip->poll_result, "%s", outcome->result ? outcome->result : "");
    return trip->has_links_due && outcome->kind != VISIT_OVERTAKEN;
}

struct visit_outcome trip_outcome(struct arena *arena, const struct trip *trip)
{
    struct buf text = buf_in(arena);
    buf_add_text(&text, trip->poll_result);
    if (trip->links_asked || !text.len)
        buf_printf(&text, "%s%zu more request%s, %zu new article%s", text.len ? "; " : "", trip->links_asked,
                   plural(trip->links_asked), trip->added_by_links, plural(trip->added_by_links));
    if (*trip->problem)
        buf_printf(&text, "; %s", trip->problem);
    struct visit_outcome sum = trip->sum;
    sum.has_failed_link = *trip->problem != '\0';
    sum.result = buf_text(&text);
    if (sum.kind == VISIT_UNCHANGED && sum.added)
        sum.kind = VISIT_READ;
    return sum;
}
