#include "jobs/thumbs/verdict.h"

#include "app/core/utf8.h"
#include "jobs/fetch/reply.h"
#include "jobs/parse/extract.h"

enum { LONGEST_REASON = 300 };

struct picture_finding verdict_of(struct arena *arena, enum finding_kind kind, const char *detail)
{
    /* A failure is forgotten before the first retry: it is kept only for the articles that wait on the same address. */
    static const int64_t lifetimes[] = {
        [FINDING_PICTURE] = 7 * DAY, [FINDING_LINK] = HOUR,  [FINDING_MOVED] = HOUR,
        [FINDING_REFUSAL] = DAY,     [FINDING_FAILURE] = 30,
    };
    const bool is_reason = kind == FINDING_REFUSAL || kind == FINDING_FAILURE;
    return (struct picture_finding){ kind, is_reason ? utf8_line(arena, span_of(detail), LONGEST_REASON) : detail,
                                     lifetimes[kind] };
}

struct picture_finding verdict_on_status(struct arena *arena, enum status st)
{
    const bool lasts = st == ST_INVALID || st == ST_TOO_LARGE || st == ST_DENIED;
    return verdict_of(arena, lasts ? FINDING_REFUSAL : FINDING_FAILURE, status_cause(st));
}

bool verdict_on_error(struct arena *arena, const struct fetch_reply *reply, struct picture_finding *out)
{
    const enum status st = reply_check(reply);
    if (st == ST_OK)
        return false;
    const bool passes = reply->code >= 500 || reply->code == 408 || reply->code == 425 || reply->code == 429;
    *out = reply->st != ST_OK || passes ? verdict_on_status(arena, st)
                                        : verdict_of(arena, FINDING_REFUSAL, status_cause(st));
    if (passes && reply_wait(reply) > out->lifetime)
        out->lifetime = reply_wait(reply);
    return true;
}

struct picture_finding verdict_on_page(struct arena *arena, const struct fetch_reply *reply, bool redirected)
{
    struct picture_finding error;
    if (reply->st == ST_OK && reply->redirect_to)
        return verdict_of(arena, FINDING_MOVED, reply->redirect_to);
    if (verdict_on_error(arena, reply, &error))
        return error;
    const struct page_input input = {
        .body = reply->body, .url = reply->url, .content_type = reply->content_type, .robots_tag = reply->robots_tag
    };
    struct extracted page;
    const enum status st = extract_article(arena, &input, &page);
    if (st != ST_OK)
        return verdict_on_status(arena, st);
    if (page.noindex || page.noimageindex)
        return verdict_of(arena, FINDING_REFUSAL, "it asks that its pictures not be indexed");
    if (redirected && !page.is_article) /* a home page, or a wall that asks for consent or money */
        return verdict_of(arena, FINDING_REFUSAL, "it redirects to a page that is no article");
    return page.item.image ? verdict_of(arena, FINDING_LINK, page.item.image)
                           : verdict_of(arena, FINDING_REFUSAL, "it has no picture");
}
