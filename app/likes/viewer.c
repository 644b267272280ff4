#include "app/likes/viewer.h"

#include <math.h>

#include "app/core/encoding.h"
#include "app/core/json.h"
#include "app/store/like.h"

#define AUDIENCE "tidings-likes"

enum { SEAL_SIZE = 16, CLOCK_LEEWAY = 60 };

/* A voter's id, and enough of its HMAC. */
static enum status make_token(struct arena *arena, const char *secret, struct fingerprint id, struct viewer *out)
{
    const struct span id_bytes = { (const char *)id.bytes, sizeof id.bytes };
    const struct digest seal = HMAC_OF(span_of(secret), span_of("voter:"), id_bytes);
    char bytes[sizeof id.bytes + SEAL_SIZE];
    memcpy(bytes, id.bytes, sizeof id.bytes);
    memcpy(bytes + sizeof id.bytes, seal.bytes, SEAL_SIZE);
    struct buf token = buf_in(arena);
    base64_add(&token, (struct span){ bytes, sizeof bytes }, BASE64_URL);
    *out = (struct viewer){ .id = id, .token = buf_span(&token) };
    return buf_status(&token);
}

enum status viewer_create(struct arena *arena, const char *secret, struct viewer *out)
{
    struct fingerprint id;
    random_fill(id.bytes, sizeof id.bytes);
    return make_token(arena, secret, id, out);
}

enum status viewer_from_token(struct arena *arena, const char *secret, struct span token, struct viewer *out)
{
    struct fingerprint id = { { 0 } };
    struct buf bytes = buf_in(arena);
    if (token.len <= VIEWER_TOKEN_MAX && base64_read(&bytes, token) && bytes.len >= sizeof id.bytes)
        memcpy(id.bytes, bytes.data, sizeof id.bytes);
    struct viewer genuine;
    const enum status st = make_token(arena, secret, id, &genuine);
    if (st != ST_OK)
        return st;
    if (!secrets_equal(genuine.token, token))
        return status_fail(ST_DENIED, "the token is not one of ours; get a new one from createViewer");
    *out = genuine;
    return ST_OK;
}

/* NULL unless it is a JSON object in Base64. */
static struct json_object *read_part(struct arena *arena, struct span part)
{
    struct buf text = buf_in(arena);
    struct json_object *json = NULL;
    if (base64_read(&text, part) && json_read(buf_span(&text), &json) == ST_OK &&
        json_object_is_type(json, json_type_object))
        return json;
    json_object_put(json);
    return NULL;
}

/* NaN if it is there and no number, which fails every comparison. */
static double time_claim(struct json_object *claims, const char *name, double if_absent)
{
    struct json_object *value = json_object_object_get(claims, name);
    if (json_object_is_type(value, json_type_int) || json_object_is_type(value, json_type_double))
        return json_object_get_double(value);
    return value ? NAN : if_absent;
}

static bool is_for_us(struct json_object *audience)
{
    if (!json_object_is_type(audience, json_type_array))
        return !audience || span_is(json_span(audience), AUDIENCE);
    for (size_t i = 0; i < json_object_array_length(audience); i++)
        if (span_is(json_span(json_object_array_get_idx(audience, i)), AUDIENCE))
            return true;
    return false;
}

static bool has_scope(struct json_object *claims, const char *scope)
{
    for (struct span rest = json_span_at(claims, "scope"); rest.len;)
        if (span_is(span_cut(&rest, " "), scope))
            return true;
    return false;
}

static enum status read_claims(struct json_object *claims, unix_time now, struct viewer *viewer)
{
    if (!(time_claim(claims, "exp", NAN) > (double)(now - CLOCK_LEEWAY)))
        return status_fail(ST_DENIED, "the JWT has expired, or has no \"exp\"");
    if (!(time_claim(claims, "nbf", 0) <= (double)(now + CLOCK_LEEWAY)))
        return status_fail(ST_DENIED, "the JWT is not valid yet");
    if (!is_for_us(json_object_object_get(claims, "aud")))
        return status_fail(ST_DENIED, "the JWT's \"aud\" must be \"" AUDIENCE "\", or absent");
    struct json_object *sub = json_object_object_get(claims, "sub");
    const struct span subject =
        json_object_is_type(sub, json_type_int) ? span_of(json_object_get_string(sub)) : json_span(sub);
    viewer->may_report = has_scope(claims, "reports");
    if (subject.len)
        viewer->id = like_voter_of(span_of(viewer->partner->name), subject);
    else if (!viewer->may_report)
        return status_fail(ST_DENIED, "the JWT has no \"sub\" to say who the user is");
    return ST_OK;
}

static enum status check_signature(struct arena *arena, const char *secret, struct span token, struct span signature)
{
    const struct digest digest = HMAC_OF(span_of(secret), (struct span){ token.data, token.len - signature.len - 1 });
    struct buf expected = buf_in(arena);
    base64_add(&expected, DIGEST_SPAN(digest), BASE64_URL);
    if (expected.status != ST_OK)
        return buf_status(&expected);
    return secrets_equal(buf_span(&expected), signature)
               ? ST_OK
               : status_fail(ST_DENIED, "the JWT is not signed with the partner's secret");
}

enum status viewer_from_jwt(struct arena *arena, struct like_partners partners, struct span token, unix_time now,
                            struct viewer *out)
{
    if (token.len > VIEWER_TOKEN_MAX)
        return status_fail(ST_DENIED, "the JWT is longer than %d bytes", VIEWER_TOKEN_MAX);
    struct span signature = token;
    struct json_object *header = read_part(arena, span_cut(&signature, "."));
    struct json_object *claims = read_part(arena, span_cut(&signature, "."));
    struct viewer viewer = { .token = token };
    viewer.partner = like_partner_named(partners, json_span_at(claims, "iss"));
    enum status st = ST_OK;
    if (!header || !claims)
        st = status_fail(ST_DENIED, "the token is not a JWT");
    else if (!span_is(json_span_at(header, "alg"), "HS256") || json_object_object_get(header, "crit"))
        st = status_fail(ST_DENIED, "the JWT must be signed with HS256, and have no \"crit\"");
    else if (!viewer.partner)
        st = status_fail(ST_NOT_FOUND, "the JWT's \"iss\" is not the name of a partner");
    else
        st = check_signature(arena, viewer.partner->secret, token, signature);
    if (st == ST_OK)
        st = read_claims(claims, now, &viewer);
    if (st == ST_OK)
        *out = viewer;
    json_object_put(claims);
    json_object_put(header);
    return st;
}
