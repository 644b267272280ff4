/* What a subscriber's signed link leads to: preferences, leaving and erasing. The link is all the proof, so no cookie
 * or CSRF token is asked for. */
#include "app/http/query.h"
#include "app/site/admission.h"
#include "app/site/notify_routes.h"
#include "app/site/page_alerts.h"
#include "app/site/wishes.h"
#include "app/store/signup.h"

static const struct word_to_reader erased = { "erased", .link = "top_stories", .to = "/" };

static const char *shown_address(const struct subscriber *subscriber)
{
    return subscriber->address.kind == CHANNEL_EMAIL ? subscriber->address.text : NULL;
}

/* The address names only a key, so a link cannot put words of its own in the banner. */
static const char *news_of(const struct page *page)
{
    const struct request *req = page->req;
    const char *done = NULL;
    if (query_text(req->arena, req->query, "done", &done) != ST_OK || !done)
        return NULL;
    return catalogue_find(page->words, span_of(arena_printf(req->arena, "alerts_done_%s", done)));
}

static enum status draw(struct page *page, const struct subscriber *subscriber, const char *refusal)
{
    const struct span ticket = page->req->path_name;
    const bool is_active = text_equal(subscriber->state, "active");
    struct safe_html wishes = page_part(page);
    wishes_add_fields(page, &subscriber->preferences, true, &wishes);
    page->title = page_text(page, "alerts_yours");
    alerts_add_head(page);
    /* clang-format off */
    safe_html_add(&page->content, TEMPLATE_ALERTS_PREFERENCES_HTML, SLOTS(
        slot_url("root", page_link(page, "/")),
        slot_url("save", page_link(page, PATH_PREFERENCES "%.*s", SPAN_ARG(ticket))),
        slot_url("erase", page_link(page, PATH_PREFERENCES "%.*s/erase", SPAN_ARG(ticket))),
        slot_url("leave", page_link(page, PATH_UNSUBSCRIBE "%.*s", SPAN_ARG(ticket))),
        slot_url("export", page_link(page, "/subscriptions/%.*s", SPAN_ARG(ticket))),
        slot_text("address", shown_address(subscriber)),
        slot_flag("is_active", is_active),
        slot_text("news", is_active ? news_of(page) : NULL),
        slot_text("refusal", refusal),
        slot_html("wishes", &wishes)));
    /* clang-format on */
    return alerts_render(page);
}

/* Gives ST_OK with *found false for a good ticket whose subscriber has been erased. */
static enum status find_holder(const struct request *req, struct subscriber *out, bool *found)
{
    int64_t id = 0;
    enum status st = admission_read(req, TICKET_SUBSCRIBER, req->path_name, &id);
    if (st != ST_OK)
        return st;
    st = subscriber_find(req->stores->primary, req->arena, id, (struct fingerprint){ { 0 } }, out);
    *found = st == ST_OK;
    return st == ST_NOT_FOUND ? ST_OK : st;
}

typedef enum status holder_handler(struct request *req, struct subscriber *holder);

static enum status for_holder(struct request *req, holder_handler *handler)
{
    struct subscriber holder;
    bool found = false;
    const enum status st = find_holder(req, &holder, &found);
    if (st != ST_OK)
        return st;
    return found ? handler(req, &holder) : alerts_say(req, &erased);
}

static enum status show(struct request *req, struct subscriber *holder)
{
    struct page page;
    const enum status st = alerts_open(req, &page);
    return st == ST_OK ? draw(&page, holder, NULL) : st;
}

static enum status save(struct request *req, struct subscriber *holder)
{
    struct page page;
    struct form form;
    enum status st = alerts_open(req, &page);
    if (st == ST_OK)
        st = alerts_read_form(req, &form);
    if (st != ST_OK)
        return st;
    st = wishes_read(req, form, &holder->preferences);
    if (st == ST_INVALID) {
        req->status = HTTP_BAD_REQUEST;
        return draw(&page, holder, wishes_refusal(&page));
    }
    if (st == ST_OK)
        st = signup_choose(req->stores->primary, req->arena, holder);
    return st == ST_OK ? request_redirect(req, HTTP_SEE_OTHER, page_link(&page, "%s?done=saved", page.path)) : st;
}

static enum status erase(struct request *req, struct subscriber *holder)
{
    const enum status st = subscriber_erase(req->stores->primary, req->arena, holder->address.key, &(bool){ false });
    return st == ST_OK ? alerts_say(req, &erased) : st;
}

static const char *preferences_path(const struct request *req)
{
    return arena_printf(req->arena, PATH_PREFERENCES "%.*s", SPAN_ARG(req->path_name));
}

static enum status say_left(struct request *req, const struct subscriber *holder)
{
    return alerts_say(req, &(struct word_to_reader){ "left", shown_address(holder), .link = "settings_data",
                                                     .to = preferences_path(req) });
}

static enum status offer_leaving(struct request *req, struct subscriber *holder)
{
    if (!text_equal(holder->state, "active") && !text_equal(holder->state, "pending"))
        return say_left(req, holder);
    return alerts_say(req, &(struct word_to_reader){ "leave", shown_address(holder), "alerts_leave_button",
                                                     "alerts_fewer", preferences_path(req) });
}

/* RFC 8058: a mail provider posts here. Its body says nothing that the address does not, and it follows no redirect. */
static enum status leave(struct request *req, struct subscriber *holder)
{
    const enum status st = subscriber_leave(req->stores->primary, req->arena, holder->id);
    return st == ST_OK ? say_left(req, holder) : st;
}

enum status page_preferences(struct request *req)
{
    return for_holder(req, show);
}

enum status action_save_preferences(struct request *req)
{
    return for_holder(req, save);
}

enum status action_erase_subscriber(struct request *req)
{
    return for_holder(req, erase);
}

enum status page_unsubscribe(struct request *req)
{
    return for_holder(req, offer_leaving);
}

enum status action_unsubscribe(struct request *req)
{
    return for_holder(req, leave);
}
