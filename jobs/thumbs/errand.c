#include "jobs/thumbs/errand.h"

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

void errand_end(struct errand *errand, enum task_fate fate, int64_t wait)
{
    errand->state = ERRAND_OVER;
    errand->outcome =
        (struct task_outcome){ &errand->task, fate, fate == TASK_POSTPONE ? NULL : errand->reasons, wait };
}

static void add_reason(struct errand *errand, const char *reason)
{
    static const char *const subjects[] = { "the picture", "the page", "the page's picture" };
    errand->reasons = arena_printf(&errand->arena, "%s%s%s: %s", errand->reasons ? errand->reasons : "",
                                   errand->reasons ? "; " : "", subjects[errand->stage], reason);
}

/* False, with the reason added, for an address that would not be fetched: finding that out here costs nothing. */
static bool aim(struct errand *errand, enum errand_stage stage, const char *url)
{
    errand->stage = stage;
    errand->url = url_normalize(&errand->arena, url);
    errand->site = errand->url ? domain_registrable(&errand->arena, errand->url) : NULL;
    const enum status st = errand->site ? guard_check_url(&errand->settings->fetch, errand->url)
                                        : status_fail(ST_DENIED, "not an http or https address");
    if (st != ST_OK) {
        add_reason(errand, status_cause(st));
        return false;
    }
    errand->key = FINGERPRINT(span_of(stage == STAGE_PAGE ? "page" : "picture"), span_of(errand->url));
    errand->state = ERRAND_WAITING;
    errand->waiting_since_ms = clock_ms();
    errand->due_ms = 0;
    return true;
}

static void turn_to_page(struct errand *errand)
{
    const bool may = errand->settings->pictures.from_pages && errand->want.page_url;
    if (!may || !aim(errand, STAGE_PAGE, errand->want.page_url))
        errand_end(errand, errand->reasons ? TASK_DONE : TASK_FORGET, 0);
}

void errand_follow(struct errand *errand, struct finding finding)
{
    if (finding.kind == FINDING_MOVED && errand->redirects++ == errand->settings->fetch.max_redirects)
        finding = (struct finding){ .kind = FINDING_REFUSAL, .detail = "too many redirects (fetch.max_redirects)" };
    if (finding.kind == FINDING_LINK || finding.kind == FINDING_MOVED) {
        if (!aim(errand, finding.kind == FINDING_LINK ? STAGE_PAGE_PICTURE : STAGE_PAGE, finding.detail))
            errand_end(errand, TASK_DONE, 0);
        return;
    }
    add_reason(errand, finding.detail);
    /* A publisher's failure is no dead letter: there is nothing in it for a person to mend. */
    if (finding.kind == FINDING_FAILURE && errand->task.attempts < picture_queue.most_attempts)
        errand_end(errand, TASK_RETRY, finding.lifetime);
    else if (errand->stage == STAGE_FEED_PICTURE)
        turn_to_page(errand);
    else
        errand_end(errand, TASK_DONE, 0);
}

struct errand *errand_create(const struct settings *settings, const struct task *task, const struct picture_want *want)
{
    struct errand *errand = malloc(sizeof *errand);
    if (!errand)
        return NULL;
    *errand = (struct errand){
        .arena = arena_make(4 * MIB),
        .settings = settings,
        .task = { .id = task->id, .subject = task->subject, .attempts = task->attempts },
        .want = *want,
        .shows_old_picture = want->has_picture && text_equal(task->label, PICTURE_TASK_CHANGED),
    };
    errand->want.image_url = arena_strdup(&errand->arena, want->image_url);
    errand->want.page_url = arena_strdup(&errand->arena, want->page_url);
    if (!want->article_id || (want->has_picture && !errand->shows_old_picture))
        errand_end(errand, TASK_FORGET, 0);
    else if (!want->image_url || !aim(errand, STAGE_FEED_PICTURE, want->image_url))
        turn_to_page(errand);
    if (arena_status(&errand->arena) == ST_OK)
        return errand;
    errand_free(errand);
    return NULL;
}

void errand_free(struct errand *errand)
{
    arena_free(&errand->arena);
    free(errand);
}
