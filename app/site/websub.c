#include "app/site/websub.h"

#include <openssl/hmac.h>

#include "app/core/encoding.h"
#include "app/core/utf8.h"
#include "app/http/query.h"
#include "app/store/inbox.h"
#include "app/store/source_poll.h"
#include "app/store/subscription.h"

#define UNSTATED_LEASE DAY
#define LONGEST_LEASE (30 * DAY)

enum { LONGEST_REASON = 200, LONGEST_TYPE = 200 };

static enum status not_ours(void)
{
    return status_fail(ST_NOT_FOUND, "no such subscription was asked for");
}

static enum status find_subscription(struct request *req, struct subscription *out)
{
    const enum status st = subscription_find(req->stores->primary, req->arena, req->path_id, out);
    return st == ST_NOT_FOUND || (st == ST_OK && !secrets_equal(req->path_name, span_of(out->token))) ? not_ours() : st;
}

static enum status take_denial(struct request *req, const struct subscription *subscription)
{
    struct db *db = req->stores->primary;
    const char *reason = NULL;
    if (query_text(req->arena, req->query, "hub.reason", &reason) != ST_OK)
        reason = NULL; /* it is a denial all the same */
    reason = utf8_line(req->arena, span_of(reason), LONGEST_REASON);
    const char *result = reason ? arena_printf(req->arena, "denied by the hub: %s", reason) : "denied by the hub";
    enum status st = subscription_deny(db, req->arena, subscription->id, result);
    if (st == ST_OK)
        st = source_poll_soon(db, req->arena, subscription->source_id);
    if (st == ST_OK)
        req->status = HTTP_NO_CONTENT;
    return st;
}

static enum status take_lease(struct request *req, const struct subscription *subscription)
{
    int64_t lease = UNSTATED_LEASE;
    const enum status st = query_int(req->arena, req->query, "hub.lease_seconds", 0, INT64_MAX, &lease);
    if (st != ST_OK)
        return st;
    return subscription_verify(req->stores->primary, req->arena, subscription->id,
                               lease < LONGEST_LEASE ? lease : LONGEST_LEASE);
}

static enum status answer_challenge(struct request *req, const struct subscription *subscription, bool subscribing)
{
    const char *challenge = NULL;
    enum status st = query_text(req->arena, req->query, "hub.challenge", &challenge);
    if (st != ST_OK || !challenge)
        return st != ST_OK ? st : status_fail(ST_INVALID, "hub.challenge is missing");
    st = subscribing ? take_lease(req, subscription)
                     : subscription_remove(req->stores->primary, req->arena, subscription->id);
    if (st != ST_OK)
        return st == ST_NOT_FOUND ? not_ours() : st;
    req->content_type = "text/plain; charset=utf-8";
    buf_add_text(&req->body, challenge);
    return ST_OK;
}

static enum status verify(struct request *req)
{
    struct subscription subscription;
    const char *mode = NULL;
    const char *topic = NULL;
    enum status st = find_subscription(req, &subscription);
    if (st == ST_OK)
        st = query_text(req->arena, req->query, "hub.mode", &mode);
    if (st == ST_OK)
        st = query_text(req->arena, req->query, "hub.topic", &topic);
    if (st != ST_OK)
        return st;
    if (!text_equal(topic, subscription.topic))
        return not_ours();
    if (text_equal(mode, "denied"))
        return take_denial(req, &subscription);
    if (text_equal(mode, "subscribe") || text_equal(mode, "unsubscribe"))
        return answer_challenge(req, &subscription, text_equal(mode, "subscribe"));
    return status_fail(ST_INVALID, "hub.mode must be subscribe, unsubscribe or denied");
}

static const EVP_MD *hash_named(struct span name)
{
    return span_is_fold(name, "sha1")     ? EVP_sha1()
           : span_is_fold(name, "sha256") ? EVP_sha256()
           : span_is_fold(name, "sha384") ? EVP_sha384()
           : span_is_fold(name, "sha512") ? EVP_sha512()
                                          : NULL;
}

/* ST_DENIED unless X-Hub-Signature is "hash=hex", and right. */
static enum status check_signature(struct request *req, const char *secret)
{
    struct span given = span_trim(span_of(gateway_variable(req->gateway, "HTTP_X_HUB_SIGNATURE")));
    const EVP_MD *hash = hash_named(span_cut(&given, "="));
    if (!hash)
        return status_fail(ST_DENIED, "it is not signed with sha1, sha256, sha384 or sha512");
    unsigned char digest[EVP_MAX_MD_SIZE];
    unsigned size = 0;
    if (!HMAC(hash, secret, (int)strlen(secret), (const unsigned char *)req->content.data, req->content.len, digest,
              &size))
        return status_fail(ST_FAILED, "OpenSSL cannot compute a signature");
    struct buf expected = buf_in(req->arena);
    hex_add(&expected, (struct span){ (const char *)digest, size });
    const bool right = secrets_equal(span_of(span_dup_lower(req->arena, given)), buf_span(&expected));
    if (req->arena->failed)
        return arena_status(req->arena);
    return right ? ST_OK : status_fail(ST_DENIED, "its signature is wrong");
}

static enum status keep_push(struct request *req, const struct subscription *subscription)
{
    struct db *db = req->stores->primary;
    const struct task task = {
        .subject = subscription->source_id,
        .label = utf8_line(req->arena, span_of(gateway_variable(req->gateway, "CONTENT_TYPE")), LONGEST_TYPE),
        .payload = req->content,
    };
    int64_t id = 0;
    /* Some hubs send no content, and only mean that the feed has changed. */
    const enum status st = req->content.len
                               ? queue_add(db, req->arena, &inbox_queue, &task, (struct fingerprint){ { 0 } }, &id)
                               : source_poll_soon(db, req->arena, subscription->source_id);
    return st == ST_OK ? subscription_note_push(db, req->arena, subscription->id) : st;
}

static enum status receive(struct request *req)
{
    struct subscription subscription;
    enum status st = find_subscription(req, &subscription);
    if (st == ST_NOT_FOUND || (st == ST_OK && (!subscription.source_id || !req->settings->fetch.websub))) {
        req->status = HTTP_GONE; /* which tells the hub to stop */
        return not_ours();
    }
    if (st == ST_OK)
        st = check_signature(req, subscription.secret);
    if (st == ST_OK) {
        st = keep_push(req, &subscription);
    } else if (st == ST_DENIED) { /* answered like any other, so that a forger learns nothing */
        log_warning("WebSub push dropped", log_int("source", subscription.source_id), log_cause(st));
        st = ST_OK;
    }
    if (st == ST_OK)
        req->status = HTTP_ACCEPTED;
    return st;
}

/* One hub may push for thousands of feeds, so its address has no rate limit. */
const struct route websub_routes[] = {
    { HTTP_GET, CALLBACK_PATH "{id}/{name}", verify, ACCESS_PUBLIC },
    { HTTP_POST, CALLBACK_PATH "{id}/{name}", receive, ACCESS_UNLIMITED },
    { 0 },
};
