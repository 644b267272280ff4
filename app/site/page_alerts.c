/* /alerts: turning on Web Push, signing up by mail, and confirming. */
#include "app/site/page_alerts.h"

#include "app/core/encoding.h"
#include "app/core/push_key.h"
#include "app/site/admission.h"
#include "app/site/notify_routes.h"
#include "app/site/wishes.h"
#include "app/store/signup.h"

enum { LONGEST_SHOWN_ADDRESS = 320 };

enum status alerts_open(struct request *req, struct page *out)
{
    const enum status st = page_open(req, span_dup(req->arena, req->path), out);
    out->is_unlisted = true;
    return st;
}

enum status alerts_render(struct page *page)
{
    const enum status st = page_render(page);
    page->req->cache_control = CACHE_NEVER;
    return st;
}

enum status alerts_say(struct request *req, const struct word_to_reader *word)
{
    struct page page;
    const enum status st = alerts_open(req, &page);
    if (st != ST_OK)
        return st;
    page.title = page_text(&page, arena_printf(req->arena, "alerts_%s", word->key));
    /* clang-format off */
    safe_html_add(&page.content, TEMPLATE_ALERTS_WORD_HTML, SLOTS(
        slot_text("heading", page.title),
        slot_text("address", word->address),
        slot_text("advice", page_text(&page, arena_printf(req->arena, "alerts_%s_advice", word->key))),
        slot_text("button", word->button ? page_text(&page, word->button) : NULL),
        slot_text("link", word->link ? page_text(&page, word->link) : NULL),
        slot_url("to", word->to ? page_link(&page, "%s", word->to) : NULL)));
    /* clang-format on */
    return alerts_render(&page);
}

void alerts_add_head(struct page *page)
{
    safe_html_add(&page->head, TEMPLATE_ALERTS_HEAD_HTML, SLOTS(slot_url("root", page_link(page, "/"))));
}

enum status alerts_read_form(const struct request *req, struct form *out)
{
    return form_read(req->arena, gateway_variable(req->gateway, "CONTENT_TYPE"), req->content, out);
}

static enum status add_push_key(const struct request *req, struct buf *out)
{
    struct digest secret;
    struct vapid_key key;
    enum status st = admission_secret(req, &secret);
    if (st == ST_OK)
        st = vapid_key_make(&req->settings->push, DIGEST_SPAN(secret), &key);
    if (st == ST_OK)
        base64_add(out, (struct span){ (const char *)key.public_key, sizeof key.public_key }, BASE64_URL);
    return st == ST_INVALID ? status_fail(ST_FAILED, "push.private_key is no P-256 key") : st;
}

struct filled_form {
    struct preferences chosen;
    const char *email;
    const char *refusal;
};

static enum status add_content(struct page *page, const void *context)
{
    const struct filled_form *filled = context;
    const struct request *req = page->req;
    struct buf push_key = buf_in(req->arena);
    const enum status st = admission_offers(req, CHANNEL_WEBPUSH) ? add_push_key(req, &push_key) : ST_OK;
    const bool mails = admission_offers(req, channel_for_mail(req->settings));
    struct safe_html wishes = page_part(page);
    wishes_add_fields(page, &filled->chosen, filled->refusal != NULL, &wishes);
    page->title = page_text(page, "alerts_title");
    alerts_add_head(page);
    /* clang-format off */
    safe_html_add(&page->content, TEMPLATE_ALERTS_HTML, SLOTS(
        slot_url("root", page_link(page, "/")),
        slot_flag("offers_any", push_key.len || mails),
        slot_text("push_key", buf_text(&push_key)),
        slot_flag("offers_mail", mails),
        slot_text("email", filled->email),
        slot_text("refusal", filled->refusal),
        slot_html("wishes", &wishes)));
    /* clang-format on */
    return st;
}

enum status page_alerts(struct request *req)
{
    struct page page;
    const enum status st = page_open(req, "/alerts", &page);
    return st == ST_OK ? page_serve(&page, NULL, add_content, &(struct filled_form){ .chosen = PREFERENCES_DEFAULT })
                       : st;
}

static struct notice letter(const struct page *page, const char *key)
{
    struct arena *arena = page->req->arena;
    return (struct notice){
        .title = catalogue_fill(arena, page->words, key, page->look->name),
        .body = catalogue_fill(arena, page->words, arena_printf(arena, "%s_body", key), page->look->name),
    };
}

static enum status read_signup(const struct request *req, struct form form, struct signup *out)
{
    enum status st = wishes_read(req, form, &out->preferences);
    const struct span email = form_get(form, "email");
    if (st != ST_OK)
        return st;
    st = subscriber_mail_address(req->arena, email.data ? email : span_of(NULL), &out->address);
    return st == ST_OK ? ST_OK : status_wrap(st, "email");
}

static enum status refuse(struct page *page, struct form form, const struct preferences *chosen)
{
    struct span email = form_get(form, "email");
    email = email.len && email.len <= LONGEST_SHOWN_ADDRESS ? email : span_of(NULL);
    const struct filled_form filled = { *chosen, span_dup(page->req->arena, email), wishes_refusal(page) };
    page->req->status = HTTP_BAD_REQUEST;
    const enum status st = add_content(page, &filled);
    return st == ST_OK ? alerts_render(page) : st;
}

enum status action_sign_up(struct request *req)
{
    struct page page;
    struct form form;
    if (!admission_offers(req, channel_for_mail(req->settings)))
        return status_fail(ST_NOT_FOUND, "this site sends no mail");
    enum status st = visitor_check_origin(req);
    if (st == ST_OK)
        st = admission_limit(req);
    if (st == ST_OK)
        st = alerts_read_form(req, &form);
    if (st == ST_OK)
        st = alerts_open(req, &page);
    if (st != ST_OK)
        return st;

    struct signup signup = { .preferences = PREFERENCES_DEFAULT, .language = page.words->language };
    st = read_signup(req, form, &signup);
    if (st == ST_INVALID)
        return refuse(&page, form, &signup.preferences);
    const struct signup_letters letters = { letter(&page, "alerts_letter"), letter(&page, "alerts_reminder") };
    if (st == ST_OK)
        st = signup_ask(req->stores->primary, req->arena, req->settings, &signup, &letters);
    const struct word_to_reader asked = { "asked", signup.address.text, .link = "top_stories", .to = "/" };
    return st == ST_OK ? alerts_say(req, &asked) : st;
}

static enum status lead_to_preferences(struct request *req, int64_t id)
{
    const char *ticket = NULL;
    const enum status st = admission_issue(req, id, &ticket);
    return st == ST_OK ? request_redirect(req, HTTP_SEE_OTHER,
                                          arena_printf(req->arena, "%s" PATH_PREFERENCES "%s?done=confirmed",
                                                       req->base_path, ticket))
                       : st;
}

/* Scanners fetch the links in a mail, so only a POST confirms. */
static enum status confirm(struct request *req, bool is_pressed)
{
    struct db *db = req->stores->primary;
    struct subscriber subscriber = { 0 };
    int64_t id = 0;
    enum status st = admission_read(req, TICKET_CONFIRM, req->path_name, &id);
    if (st != ST_OK)
        return st;
    st = subscriber_find(db, req->arena, id, (struct fingerprint){ { 0 } }, &subscriber);
    const bool is_active = text_equal(subscriber.state, "active");
    if (st == ST_OK && !is_active)
        st = is_pressed ? signup_confirm(db, req->arena, &subscriber) : signup_is_awaited(db, req->arena, id);
    if (st == ST_NOT_FOUND) {
        req->status = HTTP_GONE;
        return alerts_say(req, &(struct word_to_reader){ "expired", .link = "alerts_again", .to = "/alerts" });
    }
    if (st != ST_OK)
        return st;
    if (is_active || is_pressed)
        return lead_to_preferences(req, id);
    return alerts_say(
        req, &(struct word_to_reader){ "confirm", subscriber.address.text, .button = "alerts_confirm_button" });
}

enum status page_confirm(struct request *req)
{
    return confirm(req, false);
}

enum status action_confirm(struct request *req)
{
    return confirm(req, true);
}
