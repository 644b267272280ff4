#include "app/site/visitor.h"

#include "app/core/encoding.h"
#include "app/core/url.h"
#include "app/http/cookie.h"
#include "app/http/negotiate.h"
#include "app/http/query.h"
#include "app/site/site.h"
#include "app/store/site_secret.h"

#define LANGUAGE_COOKIE "language"
#define READER_COOKIE "reader"
#define COOKIE_SECONDS (400 * DAY) /* the most that browsers keep one for */

enum { MOST_LANGUAGES = 16, MAC_BYTES = 15 };

const struct catalogue *visitor_default_language(const struct request *req)
{
    return catalogue_for_site(req->settings);
}

const struct catalogue *visitor_language(const struct request *req)
{
    const struct catalogue *words = catalogue_for(cookie_get(req, LANGUAGE_COOKIE));
    struct span tags[MOST_LANGUAGES];
    const char *header =
        req->settings->web.infer_region ? gateway_variable(req->gateway, "HTTP_ACCEPT_LANGUAGE") : NULL;
    const size_t count = negotiate_languages(header, tags, COUNT_OF(tags));
    for (size_t i = 0; !words && i < count; i++)
        words = catalogue_for(tags[i]);
    return words ? words : visitor_default_language(req);
}

static enum status sign(const struct request *req, struct span token, const char **cookie)
{
    struct digest key;
    const enum status st = site_secret_current(req->stores, req->arena, READER_COOKIE, &key);
    if (st != ST_OK)
        return st;
    const struct digest mac = HMAC_OF(DIGEST_SPAN(key), token);
    struct buf text = buf_in(req->arena);
    buf_add_span(&text, token);
    buf_add_char(&text, '.');
    base64_add(&text, (struct span){ (const char *)mac.bytes, MAC_BYTES }, BASE64_URL);
    *cookie = buf_text(&text);
    return buf_status(&text);
}

enum status visitor_token(const struct request *req, const char **out)
{
    const struct span cookie = cookie_get(req, READER_COOKIE);
    struct span rest = cookie;
    const struct span token = span_cut(&rest, ".");
    const char *expected = NULL;
    const enum status st = cookie.len ? sign(req, token, &expected) : ST_NOT_FOUND;
    if (st != ST_OK || !secrets_equal(cookie, span_of(expected)))
        return st == ST_OK ? ST_NOT_FOUND : st;
    *out = span_dup(req->arena, token);
    return arena_status(req->arena);
}

enum status visitor_profile(const struct request *req, const struct profile **out)
{
    const char *token = NULL;
    *out = NULL;
    enum status st = visitor_token(req, &token);
    if (st != ST_OK)
        return st;
    struct profile *profile = arena_alloc(req->arena, sizeof *profile);
    st = profile ? profile_read(req->stores->primary, req->arena, span_of(token), profile) : arena_status(req->arena);
    *out = st == ST_OK ? profile : NULL;
    return st;
}

enum status visitor_set_token(struct request *req, const char *token)
{
    const char *cookie = NULL;
    const enum status st = token ? sign(req, span_of(token), &cookie) : ST_OK;
    return st == ST_OK ? cookie_set(req, READER_COOKIE, cookie, "", COOKIE_SECONDS) : st;
}

enum status visitor_check_origin(const struct request *req)
{
    const char *fetch_site = gateway_variable(req->gateway, "HTTP_SEC_FETCH_SITE");
    const char *origin = gateway_variable(req->gateway, "HTTP_ORIGIN");
    const struct span from = url_split(span_of(origin)).authority;
    /* Browsers send the first only to secure sites. */
    const bool is_ours =
        fetch_site ? text_equal(fetch_site, "same-origin") || text_equal(fetch_site, "none")
                   : !origin || (from.len && (span_equal(from, url_split(span_of(req->settings->site.url)).authority) ||
                                              span_equal(from, span_of(gateway_variable(req->gateway, "HTTP_HOST")))));
    return is_ours ? ST_OK : status_fail(ST_DENIED, "another site cannot make choices for you");
}

enum status visitor_send_back(struct request *req, const char *extra)
{
    const char *back = NULL;
    const enum status st = query_text(req->arena, req->content, "back", &back);
    /* It is put after our own root, so it cannot name another site. */
    const char *url = url_normalize(req->arena, arena_printf(req->arena, "http://site/%s", back ? back : ""));
    struct span rest = span_skip(span_of(url), strlen("http://site/"));
    const struct span page = span_cut(&rest, "#");
    const bool is_safe = !span_starts(page, "/");
    const char *joint = !extra ? "" : is_safe && span_find(page, "?") ? "&" : "?";
    return st != ST_OK
               ? st
               : request_redirect(req, HTTP_SEE_OTHER,
                                  arena_printf(req->arena, "%s/%.*s%s%s", req->base_path, is_safe ? (int)page.len : 0,
                                               page.data, joint, extra ? extra : ""));
}

enum status action_choose_language(struct request *req)
{
    const char *language = NULL;
    enum status st = visitor_check_origin(req);
    if (st == ST_OK)
        st = query_text(req->arena, req->query, "language", &language);
    if (st == ST_OK && language && !text_list_has(catalogue_languages, language))
        return status_fail(ST_INVALID, "language is not one that this site speaks");
    if (st == ST_OK)
        st = cookie_set(req, LANGUAGE_COOKIE, language, "", COOKIE_SECONDS);
    return st == ST_OK ? visitor_send_back(req, NULL) : st;
}
