#include "app/site/admission.h"

#include "app/http/bucket.h"
#include "app/http/client.h"
#include "app/store/site_secret.h"

enum { SIGNUPS_A_MINUTE = 10 };

enum status admission_secret(const struct request *req, struct digest *out)
{
    return site_secret_current(req->stores, req->arena, NOTIFY_SECRET, out);
}

enum status admission_read(const struct request *req, enum ticket_kind kind, struct span ticket, int64_t *number)
{
    struct digest secret;
    const enum status st = admission_secret(req, &secret);
    if (st == ST_OK && !ticket_read(DIGEST_SPAN(secret), kind, ticket, number))
        return status_fail(ST_NOT_FOUND, "this link is not one of ours; it may have been cut short");
    return st;
}

enum status admission_find(const struct request *req, enum ticket_kind kind, struct span ticket, struct subscriber *out)
{
    int64_t id = 0;
    const enum status st = admission_read(req, kind, ticket, &id);
    return st == ST_OK ? subscriber_find(req->stores->primary, req->arena, id, (struct fingerprint){ { 0 } }, out) : st;
}

enum status admission_issue(const struct request *req, int64_t subscriber_id, const char **out)
{
    struct digest secret;
    const enum status st = admission_secret(req, &secret);
    if (st != ST_OK)
        return st;
    const struct ticket ticket = ticket_make(DIGEST_SPAN(secret), TICKET_SUBSCRIBER, subscriber_id);
    *out = arena_strdup(req->arena, ticket.text);
    return arena_status(req->arena);
}

enum status admission_limit(struct request *req)
{
    if (!req->settings->limits.rate)
        return ST_OK;
    struct shared *shared = req->stores->shared;
    const uint64_t client = client_hash(req->client, hash_quick(span_of("signup"), shared->salt));
    req->retry_after = bucket_spend(bucket_find(shared, client), SIGNUPS_A_MINUTE, clock_now_ms());
    if (!req->retry_after)
        return ST_OK;
    req->status = HTTP_TOO_MANY_REQUESTS;
    return status_fail(ST_DENIED, "more than %d sign-ups a minute from this address", SIGNUPS_A_MINUTE);
}
