#include "app/http/access.h"

#include "app/core/encoding.h"
#include "app/core/url.h"
#include "app/http/cookie.h"
#include "app/store/api_key.h"
#include "app/store/session.h"

static unsigned scope_for(enum route_access access)
{
    static const unsigned scopes[ACCESS_ADMIN + 1] = {
        [ACCESS_MEMBER] = SCOPE_ALL,          [ACCESS_READ] = SCOPE_READ,   [ACCESS_EDIT] = SCOPE_EDIT,
        [ACCESS_CAMPAIGNS] = SCOPE_CAMPAIGNS, [ACCESS_ADMIN] = SCOPE_ADMIN,
    };
    return scopes[access];
}

bool access_allows(const struct member *member, enum route_access access)
{
    return access <= ACCESS_GUEST || (member->scopes & scope_for(access)) != 0;
}

const char *access_name(enum route_access access)
{
    if (access > ACCESS_MEMBER)
        return scope_name(scope_for(access));
    return access == ACCESS_MEMBER ? "member" : access == ACCESS_GUEST ? "guest" : "public";
}

bool access_is_console(struct span path)
{
    const size_t len = strlen(CONSOLE_PATH);
    return span_starts(path, CONSOLE_PATH) && (path.len == len || path.data[len] == '/' || path.data[len] == '?');
}

const char *access_csrf_token(struct arena *arena, struct span cookie)
{
    const struct digest digest = HMAC_OF(cookie, span_of("csrf"));
    struct buf token = buf_in(arena);
    base64_add(&token, DIGEST_SPAN(digest), BASE64_URL);
    return buf_text(&token);
}

static enum status check_key(struct request *req)
{
    const struct span key = request_bearer(req);
    const enum status st = key.len ? api_key_check(req->stores->primary, req->arena, key, &req->member) : ST_NOT_FOUND;
    if (st == ST_NOT_FOUND) {
        req->status = HTTP_UNAUTHORIZED;
        return status_fail(ST_DENIED, "%s",
                           key.len ? "that API key is unknown, expired or revoked"
                                   : "this needs an API key, sent as Authorization: Bearer KEY");
    }
    if (st == ST_OK && !access_allows(&req->member, req->route->access))
        return status_fail(ST_DENIED, "this needs a key with the scope %s", access_name(req->route->access));
    return st;
}

static enum status check_form(struct request *req, struct span cookie)
{
    const char *sender = gateway_variable(req->gateway, "HTTP_SEC_FETCH_SITE");
    if (sender && !text_equal(sender, "same-origin") && !text_equal(sender, "none"))
        return status_fail(ST_DENIED, "another site cannot send the console's forms");
    const enum status st =
        form_read(req->arena, gateway_variable(req->gateway, "CONTENT_TYPE"), req->content, &req->form);
    if (st != ST_OK)
        return st;
    const char *token = cookie.len ? access_csrf_token(req->arena, cookie) : NULL;
    if (!token || !secrets_equal(span_of(token), form_get(req->form, CSRF_FIELD)))
        return status_fail(ST_DENIED, "that form is out of date, or cookies are off; load its page again");
    return ST_OK;
}

static enum status send_to_sign_in(struct request *req)
{
    struct buf location = buf_in(req->arena);
    buf_printf(&location, "%s" SIGN_IN_PATH, req->base_path);
    if (req->method == HTTP_GET && !span_is(req->path, CONSOLE_PATH)) {
        buf_add_text(&location, "?next=");
        url_add_encoded(&location, req->path);
        buf_add_text(&location, req->query.len ? "%3F" : "");
        url_add_encoded(&location, req->query);
    }
    return request_redirect(req, HTTP_SEE_OTHER, buf_text(&location));
}

enum status access_check(struct request *req, bool *admitted)
{
    enum status st = ST_OK;
    if (!access_is_console(req->path)) {
        st = check_key(req);
        *admitted = st == ST_OK;
        return st;
    }
    const struct span cookie = cookie_get(req, SESSION_COOKIE);
    if (req->route->access != ACCESS_GUEST)
        st = cookie.len ? session_check(req->stores->primary, req->arena, cookie, &req->member) : ST_NOT_FOUND;
    if (st == ST_NOT_FOUND)
        return send_to_sign_in(req);
    if (st == ST_OK && !access_allows(&req->member, req->route->access))
        st = status_fail(ST_DENIED, "your role does not allow this; an admin can change it");
    if (st == ST_OK && req->route->method != HTTP_GET)
        st = check_form(req, cookie);
    *admitted = st == ST_OK;
    return st;
}
