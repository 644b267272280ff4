/* /profile: a reader's own data. A form gets a redirect to the page that it was on, and a program the profile. */
#include "app/core/encoding.h"
#include "app/http/negotiate.h"
#include "app/http/query.h"
#include "app/site/profile_edit.h"
#include "app/site/profile_json.h"
#include "app/site/site.h"
#include "app/site/visitor.h"

#define CODE_LETTERS "ABCDEFGHJKLMNPQRSTUVWXYZ23456789" /* none that is taken for another */

enum { TOKEN_BYTES = 18, CODE_LENGTH = 12, CODE_GROUP = 4, LONGEST_FORM = 8192 };

static bool is_from_page(const struct request *req)
{
    return negotiate_html(gateway_variable(req->gateway, "HTTP_ACCEPT"));
}

static enum status missing(enum status st)
{
    return st == ST_NOT_FOUND ? status_fail(st, "you have no profile; following or muting something makes one") : st;
}

static enum status answer(struct request *req, const struct profile *profile, const char *undo)
{
    if (is_from_page(req))
        return visitor_send_back(req, undo ? arena_printf(req->arena, "muted_%s", undo) : NULL);
    req->content_type = TYPE_JSON;
    return profile_json_add(&req->body, profile);
}

enum status profile_get(struct request *req)
{
    const struct profile *profile = NULL;
    const enum status st = visitor_profile(req, &profile);
    req->content_type = TYPE_JSON;
    return st == ST_OK ? profile_json_add(&req->body, profile) : missing(st);
}

static enum status edit(struct request *req, struct span name)
{
    if (req->content.len > LONGEST_FORM)
        return status_fail(ST_TOO_LARGE, "the form is larger than %d bytes", LONGEST_FORM);
    const struct span form =
        span_of(arena_printf(req->arena, "%.*s&%.*s", SPAN_ARG(req->query), SPAN_ARG(req->content)));
    struct profile_edit wanted;
    const char *token = NULL;
    enum status st = visitor_check_origin(req);
    if (st == ST_OK)
        st = profile_edit_read(req, name, form, &wanted);
    if (st != ST_OK)
        return st;
    st = visitor_token(req, &token);
    if (st == ST_NOT_FOUND && wanted.change.creates) {
        token = random_token(req->arena, TOKEN_BYTES);
        st = ST_OK;
    }
    struct profile profile;
    db_retry(req->stores->primary);
    if (st == ST_OK)
        st = profile_change(req->stores->primary, req->arena, span_of(token), &wanted.change, &profile);
    if (st == ST_OK) /* each time, so that it lasts while it is used */
        st = visitor_set_token(req, token);
    return st == ST_OK ? answer(req, &profile, wanted.undo) : missing(st);
}

enum status profile_create(struct request *req)
{
    return edit(req, span_of("learn"));
}

enum status profile_act(struct request *req)
{
    return edit(req, req->path_name);
}

enum status profile_delete(struct request *req)
{
    const char *token = NULL;
    enum status st = visitor_check_origin(req);
    if (st == ST_OK)
        st = visitor_token(req, &token);
    if (st == ST_OK)
        st = profile_erase(req->stores->primary, req->arena, span_of(token));
    if (st == ST_OK || st == ST_NOT_FOUND)
        st = visitor_set_token(req, NULL);
    req->status = HTTP_NO_CONTENT;
    return st == ST_OK && is_from_page(req) ? visitor_send_back(req, NULL) : st;
}

/* As it was typed, less its spaces, dashes and letter case. */
static struct span plain_code(struct arena *arena, const char *typed)
{
    struct buf code = buf_in(arena);
    for (const char *c = typed; c && *c; c++)
        if (ascii_is_alnum(*c))
            buf_add_char(&code, ascii_upper(*c));
    return buf_span(&code);
}

enum status profile_move(struct request *req)
{
    struct buf text = buf_in(req->arena);
    for (int i = 0; i < CODE_LENGTH; i++) {
        buf_add_text(&text, i && i % CODE_GROUP == 0 ? "-" : "");
        buf_add_char(&text, CODE_LETTERS[random_between(0, sizeof CODE_LETTERS - 2)]);
    }
    const char *code = buf_text(&text);
    const char *token = NULL;
    enum status st = visitor_check_origin(req);
    if (st == ST_OK)
        st = visitor_profile(req, &(const struct profile *){ NULL });
    if (st == ST_OK)
        st = visitor_token(req, &token);
    if (st == ST_OK)
        st = profile_offer(req->stores->primary, req->arena, token, plain_code(req->arena, code));
    if (st != ST_OK || is_from_page(req))
        return st == ST_OK ? page_move_code(req, code) : missing(st);
    req->content_type = TYPE_JSON;
    buf_printf(&req->body, "{\"code\":\"%s\",\"expires_in\":%d}\n", code, MOVE_SECONDS);
    return buf_status(&req->body);
}

enum status profile_join(struct request *req)
{
    const char *code = NULL;
    const char *token = NULL;
    struct profile profile;
    enum status st = visitor_check_origin(req);
    if (st == ST_OK)
        st = query_text(req->arena, req->content, "code", &code);
    if (st == ST_OK)
        st = profile_claim(req->stores->primary, req->arena, plain_code(req->arena, code), &token);
    if (st == ST_OK)
        st = profile_read(req->stores->primary, req->arena, span_of(token), &profile);
    if (st == ST_OK)
        st = visitor_set_token(req, token);
    return st == ST_OK ? answer(req, &profile, NULL) : st;
}
