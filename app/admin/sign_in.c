#include "app/admin/sign_in.h"

#include "app/admin/screen.h"
#include "app/admin/wording.h"
#include "app/core/encoding.h"
#include "app/core/password.h"
#include "app/core/typed.h"
#include "app/core/utf8.h"
#include "app/http/access.h"
#include "app/http/client.h"
#include "app/http/cookie.h"
#include "app/http/query.h"
#include "app/store/change.h"
#include "app/store/session.h"

/* A browser that has signed in before has an allowance of its own, which no stranger's guessing can use up. */
#define BROWSER_COOKIE "console_browser"

enum { NONCE_BYTES = 16 };

/* Keyed by the password's hash, so a new password disowns every browser. */
static const char *browser_mark(struct arena *arena, const struct account *account, struct span nonce)
{
    const struct digest digest = HMAC_OF(span_of(account->password_hash), span_of("browser"), nonce);
    struct buf mark = buf_in(arena);
    buf_printf(&mark, "%.*s.", SPAN_ARG(nonce));
    base64_add(&mark, DIGEST_SPAN(digest), BASE64_URL);
    return buf_text(&mark);
}

static bool knows_browser(const struct request *req, const struct account *account)
{
    const struct span mark = cookie_get(req, BROWSER_COOKIE);
    struct span rest = mark;
    return account->id && mark.len &&
           secrets_equal(mark, span_of(browser_mark(req->arena, account, span_cut(&rest, "."))));
}

/* An attempt that the first throttle refuses does not count against the next. */
static enum status judge(struct request *req, const struct throttle *throttles, size_t count, const char *password,
                         const char *hash)
{
    struct db *db = req->stores->primary;
    enum status st = ST_OK;
    for (size_t i = 0; st == ST_OK && i < count; i++) {
        st = throttle_count(db, req->arena, throttles[i], &req->retry_after);
        if (st == ST_OK && req->retry_after)
            return status_fail(ST_DENIED, "too many attempts; try again in %s",
                               span_of(wording_duration(req->arena, req->retry_after)).data);
    }
    if (st == ST_OK)
        st = password_verify(req->arena, span_of(password).data, hash);
    for (size_t i = 0; st == ST_OK && i < count; i++)
        st = throttle_forgive(db, req->arena, throttles[i], 1);
    return st;
}

enum status sign_in_confirm(struct request *req, const struct account *account, const char *password)
{
    const struct throttle throttle = throttle_of_token(cookie_get(req, SESSION_COOKIE));
    return judge(req, &throttle, 1, password, account->password_hash);
}

/* A name that is nobody's is throttled, and takes as long, as any other. */
static enum status identify(struct request *req, const char *name, struct account *out)
{
    const char *password = span_dup(req->arena, form_get(req->form, "password"));
    *out = (struct account){ 0 };
    const enum status st = account_find(req->stores->primary, req->arena, 0, name, out);
    if (st != ST_OK && st != ST_NOT_FOUND)
        return st;
    if (!utf8_is_valid(span_of(password)) || span_characters(span_of(password)) > PASSWORD_MAX)
        password = NULL;
    const struct throttle browser = throttle_of_token(cookie_get(req, BROWSER_COOKIE));
    const struct throttle stranger[] = { throttle_of_client(client_hash(req->client, 0)),
                                         throttle_of_account(account_spelling(req->arena, name)) };
    return knows_browser(req, out) ? judge(req, &browser, 1, password, out->password_hash)
                                   : judge(req, stranger, COUNT_OF(stranger), password, out->password_hash);
}

enum status sign_in_as(struct request *req, const struct account *account)
{
    const char *token = NULL;
    const char *mark = browser_mark(req->arena, account, span_of(random_token(req->arena, NONCE_BYTES)));
    enum status st = session_end(req->stores->primary, req->arena, cookie_get(req, SESSION_COOKIE));
    if (st == ST_OK)
        st = session_start(req->stores->primary, req->arena, account, &token);
    if (st == ST_OK)
        st = cookie_set(req, SESSION_COOKIE, token, CONSOLE_PATH, SESSION_LONGEST);
    return st == ST_OK ? cookie_set(req, BROWSER_COOKIE, mark, SIGN_IN_PATH, 365 * DAY) : st;
}

/* Until it is a session's, the cookie is only what the form's CSRF token comes from. */
static enum status show_form(struct request *req, const char *name, struct span next, const char *problem)
{
    struct screen screen = { .req = req, .title = "Sign in" };
    if (!cookie_get(req, SESSION_COOKIE).len) {
        screen.cookie = random_token(req->arena, NONCE_BYTES);
        const enum status st = cookie_set(req, SESSION_COOKIE, screen.cookie, CONSOLE_PATH, SESSION_LONGEST);
        if (st != ST_OK)
            return st;
    }
    screen.doc = json_start();
    json_put_text(&screen.doc, screen.doc.root, "name", name);
    json_put_text(&screen.doc, screen.doc.root, "next", screen_own_path(req->arena, next));
    json_put_text(&screen.doc, screen.doc.root, "problem", wording_name(req->arena, problem));
    return screen_draw(&screen, TEMPLATE_ADMIN_SIGN_IN_HTML);
}

enum status sign_in_page(struct request *req)
{
    const char *next = NULL;
    const enum status st = query_text(req->arena, req->query, "next", &next);
    return st == ST_OK ? show_form(req, NULL, span_of(next), NULL) : st;
}

enum status sign_in(struct request *req)
{
    const char *name = utf8_line(req->arena, form_get(req->form, "name"), MEMBER_NAME_MAX + 1);
    const struct span next = form_get(req->form, "next");
    struct account account;
    enum status st = identify(req, name, &account);
    if (st == ST_OK)
        st = sign_in_as(req, &account);
    if (st == ST_OK)
        st = change_add(req->stores->primary, req->arena, (struct change){ account.name, "sign_in", NULL, NULL });
    if (st != ST_DENIED)
        return st == ST_OK ? screen_redirect(req, screen_own_path(req->arena, next)) : st;

    const char *problem = arena_strdup(req->arena, status_cause(st));
    log_info("sign-in refused", log_text("account", account.name), log_text("cause", problem));
    if (req->retry_after) {
        req->status = HTTP_TOO_MANY_REQUESTS;
        buf_printf(&req->headers, "Retry-After: %d\r\n", (int)req->retry_after);
    }
    return show_form(req, name, next, problem);
}

enum status sign_out(struct request *req)
{
    enum status st = session_end(req->stores->primary, req->arena, cookie_get(req, SESSION_COOKIE));
    if (st == ST_OK)
        st = cookie_set(req, SESSION_COOKIE, NULL, CONSOLE_PATH, 0);
    return st == ST_OK ? screen_redirect(req, SIGN_IN_PATH) : st;
}
