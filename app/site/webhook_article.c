/* POST /webhooks/article-published, and the receipts that tell what became of each posting. */
#include <inttypes.h>

#include "app/core/category.h"
#include "app/core/domain.h"
#include "app/core/encoding.h"
#include "app/core/json.h"
#include "app/http/query.h"
#include "app/http/webhook_sender.h"
#include "app/site/site.h"
#include "app/store/inbox.h"
#include "app/store/webhook.h"

enum { TOKEN_BYTES = 15, DOMAINS_NAMED = 5, SMALL_BODY = 32768 };

static enum status admit(struct request *req, int64_t publisher_id, struct webhook_access *out)
{
    enum status st = webhook_access(req->stores->primary, req->arena, publisher_id, out);
    if (st == ST_OK || st == ST_NOT_FOUND) /* with no secrets, it is refused as a wrong one is */
        st = webhook_check_sender(req, out->secrets);
    if (st == ST_OK)
        webhook_remember(publisher_id, out);
    return st == ST_OK && !out->active ? status_fail(ST_DENIED, "the operator has paused this webhook") : st;
}

static enum status check_domain(struct arena *arena, const char *url, struct text_list domains)
{
    const char *domain = domain_of_outlet(arena, url);
    if (domain_is_within(arena, domain, domains))
        return ST_OK;
    struct buf own = buf_in(arena);
    domains.count = domains.count < DOMAINS_NAMED ? domains.count : DOMAINS_NAMED;
    buf_add_list(&own, domains, ", ");
    return status_fail(ST_INVALID, "url is on %.200s, which is not among this publisher's domains (%.*s)",
                       domain ? domain : "", SPAN_ARG(buf_span(&own)));
}

static enum status read_postings(struct request *req, struct text_list domains, struct posting_list *out)
{
    enum status st = postings_read(req->arena, req->content, out);
    for (size_t i = 0; st == ST_OK && i < out->count; i++) {
        const char *category = out->items[i].category;
        st = check_domain(req->arena, out->items[i].url, domains);
        if (st == ST_OK && category)
            st = category_parse(req->settings->site.extra_categories, span_trim(span_of(category)), &category);
        st = st == ST_OK ? ST_OK : posting_blame(st, i);
    }
    if (st == ST_INVALID && out->is_json)
        req->status = HTTP_UNPROCESSABLE;
    return st;
}

static enum receipt_fate foreseen_fate(const struct posting *posting, const struct webhook_forecast *forecast)
{
    if (posting->retracted)
        return RECEIPT_RETRACTED;
    if (forecast->blocked)
        return RECEIPT_REFUSED;
    return forecast->article_id ? RECEIPT_UPDATED : forecast->buried ? RECEIPT_REMOVED : RECEIPT_ADDED;
}

static enum status answer_dry_run(struct request *req, const struct posting_list *postings)
{
    const struct webhook_forecast *forecasts = NULL;
    const enum status st = webhook_foresee(req->stores->primary, req->arena, postings, &forecasts);
    if (st != ST_OK)
        return st;
    buf_add_text(&req->body, "{\"dry_run\":true,\"items\":[");
    for (size_t i = 0; i < postings->count; i++)
        inbox_add_fate(&req->body, i == 0, postings->items[i].url, foreseen_fate(&postings->items[i], &forecasts[i]),
                       forecasts[i].article_id);
    buf_add_text(&req->body, "]}\n");
    return buf_status(&req->body);
}

static struct fingerprint key_of(struct request *req, int64_t source_id)
{
    const struct span message_id = webhook_message_id(req);
    if (!message_id.len)
        return (struct fingerprint){ { 0 } };
    return FINGERPRINT(span_of("webhook"), span_of(arena_printf(req->arena, "%" PRId64, source_id)), message_id);
}

static struct task task_of(struct request *req, int64_t source_id)
{
    return (
        struct task){ .subject = source_id, .label = random_token(req->arena, TOKEN_BYTES), .payload = req->content };
}

static enum status answer_accepted(struct request *req, const struct task *task, size_t count, bool repeated)
{
    const char *receipt =
        arena_printf(req->arena, "%s/webhooks/receipts/%" PRId64 "/%s", req->settings->site.url, task->id, task->label);
    buf_printf(&req->body, "{\"id\":\"%" PRId64 "\",\"accepted\":%zu,\"duplicate\":%s,\"status_url\":", task->id,
               repeated ? 0 : count, repeated ? "true" : "false");
    json_add_string(&req->body, receipt);
    buf_add_text(&req->body, "}\n");
    return request_redirect(req, HTTP_ACCEPTED, receipt);
}

static enum status accept_postings(struct request *req, int64_t source_id, size_t count)
{
    const struct fingerprint key = key_of(req, source_id);
    struct task_record record = { .task = task_of(req, source_id) };
    enum status st = queue_add(req->stores->primary, req->arena, &inbox_queue, &record.task, key, &record.task.id);
    const bool repeated = st == ST_CONFLICT;
    if (repeated)
        st = queue_find(req->stores->primary, req->arena, 0, key, &record);
    return st == ST_OK ? answer_accepted(req, &record.task, count, repeated) : st;
}

/* A burst costs one statement a request, not two. ST_NOT_FOUND leaves the request to be judged afresh, which reads
 * its body again; so only a small one is tried. */
static enum status accept_as_before(struct request *req, int64_t publisher_id)
{
    const struct webhook_access *access = req->content.len <= SMALL_BODY ? webhook_recall(publisher_id) : NULL;
    const enum http_status undecided = req->status;
    struct posting_list postings;
    bool dry_run = false;
    if (!access || query_switch(req->arena, req->query, "dry_run", &dry_run) != ST_OK || dry_run ||
        webhook_check_sender(req, access->secrets) != ST_OK ||
        read_postings(req, access->domains, &postings) != ST_OK) {
        req->status = undecided;
        return ST_NOT_FOUND;
    }
    struct task task = task_of(req, access->source_id);
    const enum status st =
        webhook_accept(req->stores->primary, req->arena, access, &task, key_of(req, access->source_id), &task.id);
    return st == ST_OK ? answer_accepted(req, &task, postings.count, false) : st;
}

enum status webhook_article(struct request *req)
{
    int64_t publisher_id = 0;
    enum status st = query_int(req->arena, req->query, "publisher", 1, INT64_MAX, &publisher_id);
    if (st == ST_OK && !publisher_id)
        return status_fail(ST_INVALID, "publisher is required, as in " WEBHOOK_PATH "?publisher=12");
    if (st != ST_OK)
        return st;
    db_retry(req->stores->primary);
    req->content_type = TYPE_JSON;
    st = accept_as_before(req, publisher_id);
    if (st != ST_NOT_FOUND)
        return st;

    struct webhook_access access = { 0 };
    struct posting_list postings;
    bool dry_run = false;
    st = admit(req, publisher_id, &access);
    if (st == ST_OK)
        st = query_switch(req->arena, req->query, "dry_run", &dry_run);
    if (st == ST_OK)
        st = read_postings(req, access.domains, &postings);
    if (st != ST_OK)
        return st;
    return dry_run ? answer_dry_run(req, &postings) : accept_postings(req, access.source_id, postings.count);
}

enum status webhook_receipt(struct request *req)
{
    struct task_record record;
    const enum status st =
        queue_find(req->stores->primary, req->arena, req->path_id, (struct fingerprint){ { 0 } }, &record);
    if (st != ST_OK && st != ST_NOT_FOUND)
        return st;
    if (st == ST_NOT_FOUND || !text_equal(record.queue, inbox_queue.name) ||
        !secrets_equal(req->path_name, span_of(record.task.label)))
        return status_fail(ST_NOT_FOUND, "there is no such receipt; they are kept for %" PRId64 " days",
                           req->settings->retention.task_days);

    const bool done = text_equal(record.state, "done");
    const bool failed = text_equal(record.state, "dead");
    req->content_type = TYPE_JSON;
    buf_printf(&req->body, "{\"id\":\"%" PRId64 "\",\"state\":\"%s\",\"received_at\":\"", record.task.id,
               done     ? "done"
               : failed ? "failed"
                        : "waiting");
    clock_add_iso(&req->body, record.created_at);
    buf_printf(&req->body, "\",\"items\":%s}\n", done && record.result ? record.result : "null");
    return buf_status(&req->body);
}
