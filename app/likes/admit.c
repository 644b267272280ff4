#include "app/likes/admit.h"

#include <inttypes.h>

#include "app/http/bucket.h"
#include "app/http/client.h"
#include "app/likes/partners.h"
#include "app/likes/service.h"

static bool is_listed(struct like_partners partners, const char *origin)
{
    for (size_t i = 0; i < partners.count; i++)
        if (like_partner_has_origin(&partners.items[i], span_of(origin)))
            return true;
    return false;
}

static enum status check_listed(struct request *req, const char *origin)
{
    struct like_partners partners;
    const enum status st = partners_get(req, &partners);
    if (st != ST_OK || is_listed(partners, origin) ||
        (partners_look_again(req, &partners) && is_listed(partners, origin)))
        return st;
    return status_fail(
        ST_DENIED, "%.200s is not a partner's origin; the operator adds one with: tidings likes partner add", origin);
}

enum status admit_origin(struct request *req)
{
    const char *origin = gateway_variable(req->gateway, "HTTP_ORIGIN");
    if (!origin)
        return ST_OK;
    const bool is_ours = text_equal(origin, like_setup()->own_origin) || text_equal(origin, like_setup()->news_origin);
    enum status st = is_ours ? ST_OK : check_listed(req, origin);
    if (st == ST_OK && request_add_header(req, "Access-Control-Allow-Origin", origin) != ST_OK)
        st = status_fail(ST_DENIED, "the Origin is not an origin");
    if (st != ST_OK)
        return st;
    /* The token travels in a header that the script sets, so no credentials are allowed and no cookie is wanted. */
    buf_add_text(&req->headers, req->method != HTTP_OPTIONS
                                    ? "Access-Control-Expose-Headers: Retry-After\r\n"
                                    : "Access-Control-Allow-Methods: GET, POST\r\n"
                                      "Access-Control-Allow-Headers: Authorization, Content-Type, *\r\n"
                                      "Access-Control-Max-Age: 86400\r\n");
    return ST_OK;
}

static enum status read_jwt(struct request *req, struct span token, struct viewer *out)
{
    struct like_partners partners;
    enum status st = partners_get(req, &partners);
    if (st != ST_OK)
        return st;
    st = viewer_from_jwt(req->arena, partners, token, clock_now(), out);
    if (st != ST_OK && partners_look_again(req, &partners))
        st = viewer_from_jwt(req->arena, partners, token, clock_now(), out);
    return st;
}

enum status admit_viewer(struct request *req, struct viewer *out)
{
    const struct span token = request_bearer(req);
    if (!token.len)
        return ST_OK;
    const enum status st = viewer_token_is_jwt(token)
                               ? read_jwt(req, token, out)
                               : viewer_from_token(req->arena, req->settings->likes.secret, token, out);
    if (st == ST_DENIED || st == ST_NOT_FOUND)
        req->status = HTTP_UNAUTHORIZED;
    return st;
}

enum status admit_spending(struct request *req, enum like_allowance allowance)
{
    const int64_t rate = allowance == ALLOW_VOTES ? req->settings->likes.vote_rate : req->settings->likes.voter_rate;
    if (!rate)
        return ST_OK;
    struct shared *shared = req->stores->shared;
    struct rate_bucket *bucket = bucket_find(shared, client_hash(req->client, shared->salt + allowance));
    req->retry_after = bucket_spend(bucket, rate, clock_now_ms());
    if (!req->retry_after)
        return ST_OK;
    req->status = HTTP_TOO_MANY_REQUESTS;
    return status_fail(ST_DENIED, "more than %" PRId64 " %s a minute from this address; try again in %" PRId64 " s",
                       rate, allowance == ALLOW_VOTES ? "votes" : "new voters", req->retry_after);
}
