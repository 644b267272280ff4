#include "jobs/thumbs/hunt.h"

#include <stdlib.h>

#include "app/core/domain.h"
#include "app/core/url.h"
#include "jobs/fetch/guard.h"

/* Eight attempts span about two hours. */
const struct queue picture_queue = {
    .name = PICTURE_QUEUE,
    .lease_ms = 15 * MINUTE * 1000,
    .most_attempts = 8,
    .first_backoff = MINUTE,
    .longest_backoff = HOUR,
};

void hunt_end(struct hunt *hunt, enum task_fate fate, int64_t wait)
{
    hunt->state = HUNT_OVER;
    hunt->outcome = (struct task_outcome){ &hunt->task, fate, fate == TASK_POSTPONE ? NULL : hunt->reasons, wait };
}

static void add_reason(struct hunt *hunt, const char *reason)
{
    static const char *const subjects[] = { "the picture", "the page", "the page's picture" };
    hunt->reasons = arena_printf(&hunt->arena, "%s%s%s: %s", hunt->reasons ? hunt->reasons : "",
                                 hunt->reasons ? "; " : "", subjects[hunt->stage], reason);
}

/* False, with the reason added, for an address that would not be fetched: finding that out here costs nothing. */
static bool aim(struct hunt *hunt, enum hunt_stage stage, const char *url)
{
    hunt->stage = stage;
    hunt->url = url_normalize(&hunt->arena, url);
    hunt->site = hunt->url ? domain_registrable(&hunt->arena, hunt->url) : NULL;
    const enum status st = hunt->site ? guard_check_url(&hunt->settings->fetch, hunt->url)
                                      : status_fail(ST_DENIED, "not an http or https address");
    if (st != ST_OK) {
        add_reason(hunt, status_cause(st));
        return false;
    }
    hunt->key = FINGERPRINT(span_of(stage == STAGE_PAGE ? "page" : "picture"), span_of(hunt->url));
    hunt->state = HUNT_WAITING;
    hunt->waiting_since_ms = clock_ms();
    hunt->due_ms = 0;
    return true;
}

static void turn_to_page(struct hunt *hunt)
{
    const bool may = hunt->settings->pictures.from_pages && hunt->want.page_url;
    if (!may || !aim(hunt, STAGE_PAGE, hunt->want.page_url))
        hunt_end(hunt, hunt->reasons ? TASK_DONE : TASK_FORGET, 0);
}

void hunt_follow(struct hunt *hunt, struct picture_finding finding)
{
    if (finding.kind == FINDING_MOVED && hunt->redirects++ == hunt->settings->fetch.max_redirects)
        finding =
            (struct picture_finding){ .kind = FINDING_REFUSAL, .detail = "too many redirects (fetch.max_redirects)" };
    if (finding.kind == FINDING_LINK || finding.kind == FINDING_MOVED) {
        if (!aim(hunt, finding.kind == FINDING_LINK ? STAGE_PAGE_PICTURE : STAGE_PAGE, finding.detail))
            hunt_end(hunt, TASK_DONE, 0);
        return;
    }
    add_reason(hunt, finding.detail);
    /* A publisher's failure is no dead letter: there is nothing in it for a person to mend. */
    if (finding.kind == FINDING_FAILURE && hunt->task.attempts < picture_queue.most_attempts)
        hunt_end(hunt, TASK_RETRY, finding.lifetime);
    else if (hunt->stage == STAGE_FEED_PICTURE)
        turn_to_page(hunt);
    else
        hunt_end(hunt, TASK_DONE, 0);
}

struct hunt *hunt_create(const struct settings *settings, const struct task *task, const struct picture_want *want)
{
    struct hunt *hunt = malloc(sizeof *hunt);
    if (!hunt)
        return NULL;
    *hunt = (struct hunt){
        .arena = arena_make(4 * MIB),
        .settings = settings,
        .task = { .id = task->id, .subject = task->subject, .attempts = task->attempts },
        .want = *want,
        .shows_old_picture = want->has_picture && text_equal(task->label, PICTURE_TASK_CHANGED),
    };
    hunt->want.image_url = arena_strdup(&hunt->arena, want->image_url);
    hunt->want.page_url = arena_strdup(&hunt->arena, want->page_url);
    if (!want->article_id || (want->has_picture && !hunt->shows_old_picture))
        hunt_end(hunt, TASK_FORGET, 0);
    else if (!want->image_url || !aim(hunt, STAGE_FEED_PICTURE, want->image_url))
        turn_to_page(hunt);
    if (arena_status(&hunt->arena) == ST_OK)
        return hunt;
    hunt_free(hunt);
    return NULL;
}

void hunt_free(struct hunt *hunt)
{
    arena_free(&hunt->arena);
    free(hunt);
}
