#include "app/admin/screen.h"

#include "app/admin/console.h"
#include "app/admin/render.h"
#include "app/http/access.h"
#include "app/http/query.h"

#define NOTICE_PARAMETER "done"

const char *screen_own_path(struct arena *arena, struct span target)
{
    bool good = access_is_console(target) && target.len <= QUERY_MAX;
    for (size_t i = 0; good && i < target.len; i++)
        good = target.data[i] > ' ' && target.data[i] <= '~' && !strchr("\\#", target.data[i]);
    const char *path = good ? span_dup(arena, target) : NULL;
    return path ? path : CONSOLE_PATH;
}

enum status screen_redirect(struct request *req, const char *path)
{
    return request_redirect(req, HTTP_SEE_OTHER, path ? arena_printf(req->arena, "%s%s", req->base_path, path) : NULL);
}

const char *screen_address(const struct screen *screen, const char *without)
{
    const struct request *req = screen->req;
    struct buf address = buf_in(req->arena);
    buf_add_span(&address, req->path);
    for (struct span rest = req->query; rest.len;) {
        const struct span pair = span_cut(&rest, "&");
        struct span value = pair;
        const struct span name = span_cut(&value, "=");
        if (value.len && !span_is(name, NOTICE_PARAMETER) && !(without && span_is(name, without)))
            buf_printf(&address, "%c%.*s", address.len > req->path.len ? '&' : '?', SPAN_ARG(pair));
    }
    return buf_text(&address);
}

enum status screen_ask(struct screen *screen, const char *operation, int64_t id, struct span query)
{
    struct request *req = screen->req;
    struct call call = call_make(req, console_operation(span_of(operation)), id, NULL);
    if (!call.operation || call.operation->method != HTTP_GET || !access_allows(&req->member, call.operation->access))
        return status_fail(ST_FAILED, "this page may not ask for %s", operation);
    struct form form;
    struct json_doc reply;
    enum status st = form_read(req->arena, NULL, query, &form);
    if (st == ST_OK)
        st = call_perform(&call, form, NULL, &reply);
    if (st != ST_OK)
        return st;
    json_put_members(&screen->doc, screen->doc.root, reply.root);
    json_object_put(reply.root);
    return ST_OK;
}

static bool is_within(struct span path, const char *page)
{
    const size_t len = strlen(page);
    return span_is(path, page) || (!text_equal(page, CONSOLE_PATH) && span_starts(path, page) && path.data[len] == '/');
}

static void put_menu_group(const struct request *req, struct json_doc *doc, struct json_object *menu,
                           enum menu_group group)
{
    static const char *const headings[MENU_SITE + 1] = {
        [MENU_INTAKE] = "Intake", [MENU_NEWSROOM] = "Newsroom", [MENU_AUDIENCE] = "Audience", [MENU_SITE] = "Site"
    };
    struct json_object *links = NULL;
    for (const struct console_part *const *part = console_parts; *part; part++) {
        for (const struct console_page *page = (*part)->pages; page && page->path; page++) {
            if (page->group != group || !access_allows(&req->member, page->access))
                continue;
            if (!links) {
                struct json_object *section = json_put_object(doc, menu, NULL);
                json_put_text(doc, section, "heading", headings[group]);
                links = json_put_array(doc, section, "links");
            }
            struct json_object *link = json_put_object(doc, links, NULL);
            json_put_text(doc, link, "label", page->title);
            json_put_text(doc, link, "icon", page->icon);
            json_put_text(doc, link, "link", arena_printf(req->arena, "%s%s", req->base_path, page->path));
            json_put_bool(doc, link, "current", is_within(req->path, page->path));
        }
    }
}

/* The address names only an operation, so a link cannot put words of its own in a notice. */
static void put_notice(const struct request *req, struct json_doc *doc)
{
    const struct submission *posted = req->posted;
    const char *name = NULL;
    if (!posted && query_text(req->arena, req->query, NOTICE_PARAMETER, &name) != ST_OK)
        name = NULL;
    const struct operation *operation = posted ? posted->operation : console_operation(span_of(name));
    const char *refusal = posted ? posted->refusal : NULL;
    char *sentence = arena_strdup(req->arena, refusal);
    for (char *c = sentence; c && *c && *c != ' '; c++) /* it starts with a field's name */
        *c = (char)(*c == '_' ? ' ' : c == sentence ? ascii_upper(*c) : *c);
    json_put_text(doc, doc->root, "refusal", sentence);
    json_put_text(doc, doc->root, "notice", operation && !refusal ? operation->done : NULL);
    json_put_text(doc, doc->root, "revealed", posted ? posted->revealed : NULL);
}

static struct json_doc start_common(const struct request *req)
{
    struct json_doc doc = json_start();
    json_put_text(&doc, doc.root, "site", arena_printf(req->arena, "%s/", req->base_path));
    json_put_text(&doc, doc.root, "admin", arena_printf(req->arena, "%s" CONSOLE_PATH "/", req->base_path));
    json_put_text(&doc, doc.root, "site_address", req->settings->site.url);
    json_put_text(&doc, doc.root, "signed_in_as", req->member.account_id ? req->member.name : NULL);
    json_put_bool(&doc, doc.root, "may_read", access_allows(&req->member, ACCESS_READ));
    json_put_bool(&doc, doc.root, "may_edit", access_allows(&req->member, ACCESS_EDIT));
    json_put_bool(&doc, doc.root, "may_campaigns", access_allows(&req->member, ACCESS_CAMPAIGNS));
    json_put_bool(&doc, doc.root, "may_admin", access_allows(&req->member, ACCESS_ADMIN));
    return doc;
}

enum status screen_draw(struct screen *screen, const struct embedded *template)
{
    struct request *req = screen->req;
    struct json_doc common = start_common(req);
    struct json_doc frame = json_start();
    const struct context outermost = { common.root, NULL };
    json_put_text(&frame, frame.root, "title", screen->title);
    struct json_object *menu = json_put_array(&frame, frame.root, "menu");
    for (enum menu_group group = access_allows(&req->member, ACCESS_READ) ? MENU_TOP : MENU_INTAKE; group <= MENU_SITE;
         group++)
        put_menu_group(req, &frame, menu, group);
    put_notice(req, &frame);
    frame.failed |= common.failed;

    req->content_type = TYPE_HTML;
    const enum status st = render_doc(screen, &req->body, TEMPLATE_ADMIN_TOP_HTML, &frame, &outermost);
    screen->doc.failed |= st != ST_OK;
    const enum status content = render_doc(screen, &req->body, template, &screen->doc, &outermost);
    buf_add_text(&req->body, "</main>\n</body>\n</html>\n");
    json_object_put(common.root);
    return st == ST_OK ? content : st;
}

enum status screen_serve(struct request *req, const struct console_page *page)
{
    struct screen screen = { .req = req, .doc = json_start(), .title = page->title };
    enum status st = ST_OK;
    for (const char *const *ask = page->asks; st == ST_OK && ask && *ask; ask++)
        st = screen_ask(&screen, *ask, strstr(page->path, "{id}") ? req->path_id : 0, req->query);
    if (st == ST_OK && page->prepare)
        st = page->prepare(&screen);
    if (st == ST_OK && !screen.leave_for)
        return screen_draw(&screen, page->template);
    json_object_put(screen.doc.root);
    return st == ST_OK ? screen_redirect(req, screen.leave_for) : st;
}

static enum status show_again(struct request *req, const char *page, struct submission submission)
{
    req->posted = &submission;
    req->status = HTTP_OK;
    const enum status st = route_redispatch(req, span_of(page));
    req->posted = NULL;
    return st;
}

static bool is_refusal(enum status st)
{
    return st == ST_INVALID || st == ST_NOT_FOUND || st == ST_TOO_LARGE || st == ST_DENIED || st == ST_CONFLICT;
}

enum status screen_submit(struct request *req, const struct operation *operation)
{
    const char *path = span_of(operation->path).data;
    int64_t id = 0;
    const struct span name = form_get(req->form, "_name");
    if ((strstr(path, "{id}") && !span_to_int(form_get(req->form, "_id"), 1, INT64_MAX, &id)) ||
        (strstr(path, "{name}") && !name.len))
        return status_fail(ST_INVALID, "the form does not say what it is about");
    struct call call = call_make(req, operation, id, strstr(path, "{name}") ? span_dup(req->arena, name) : NULL);
    const char *back = screen_own_path(req->arena, form_get(req->form, "_back"));
    struct json_doc reply;
    const enum status st = call_perform(&call, req->form, NULL, &reply);
    if (is_refusal(st))
        return show_again(req, back,
                          (struct submission){ operation, arena_strdup(req->arena, status_cause(st)), NULL });
    if (st != ST_OK)
        return st;

    const char *revealed =
        operation->reveals ? arena_strdup(req->arena, json_text_at(reply.root, operation->reveals)) : NULL;
    json_object_put(reply.root);
    const char *next = call.next ? call.next : back;
    if (revealed) /* a secret goes in no address and no cookie, so there is no redirect */
        return show_again(req, next, (struct submission){ operation, NULL, revealed });
    if (!operation->errand)
        next = arena_printf(req->arena, "%s%c" NOTICE_PARAMETER "=%s", next, strchr(next, '?') ? '&' : '?',
                            operation->name);
    return screen_redirect(req, next);
}

enum status screen_error(struct request *req, const struct problem *problem)
{
    struct screen screen = { .req = req, .doc = json_start(), .title = http_status_name(problem->status) };
    json_put_text(&screen.doc, screen.doc.root, "heading", screen.title);
    json_put_text(&screen.doc, screen.doc.root, "detail", problem->detail);
    json_put_text(&screen.doc, screen.doc.root, "request_id", req->id);
    return screen_draw(&screen, TEMPLATE_ADMIN_ERROR_HTML);
}
