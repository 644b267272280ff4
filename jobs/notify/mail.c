#include "jobs/notify/mail.h"

#include "jobs/notify/mime.h"

/* Quoted-printable never has "=_", so no text can end its part. */
#define BOUNDARY "=_part"
#define PART(type)                                                    \
    "\r\n--" BOUNDARY "\r\nContent-Type: " type "; charset=utf-8\r\n" \
    "Content-Transfer-Encoding: quoted-printable\r\n\r\n"
#define USUAL_PART (2 * KIB)

struct draft {
    const struct settings *settings;
    const struct stretch *stretch;
    const struct letter *letter;
    bool is_confirmation;
    struct ticket subscriber;
};

enum status stationery_make(struct arena *arena, const struct settings *settings, struct stationery *out)
{
    struct mailbox reply_to = { 0 };
    enum status st = mailbox_parse(arena, span_of(settings->mail.from), &out->from);
    if (st == ST_OK && settings->mail.reply_to)
        st = mailbox_parse(arena, span_of(settings->mail.reply_to), &reply_to);
    if (st != ST_OK)
        return st;
    struct buf headers = buf_in(arena);
    mime_add_mailbox_header(&headers, "From", &out->from);
    if (reply_to.address)
        mime_add_mailbox_header(&headers, "Reply-To", &reply_to);
    buf_add_text(&headers, "Auto-Submitted: auto-generated\r\nMIME-Version: 1.0\r\n"
                           "Content-Type: multipart/alternative; boundary=\"" BOUNDARY "\"\r\n");
    out->settings = settings;
    out->domain = strchr(out->from.address, '@') + 1;
    out->headers = buf_text(&headers);
    return arena_status(arena);
}

static void add_headers(struct buf *out, const struct stationery *stationery, const struct draft *draft)
{
    const struct letter *letter = draft->letter;
    buf_add_text(out, "Date: ");
    clock_add_http(out, clock_now());
    out->len -= out->status == ST_OK ? strlen("GMT") : 0; /* which mail has made obsolete */
    buf_printf(out, "+0000\r\nMessage-ID: <%s@%s>\r\nTo: %s\r\n", letter->id.text, stationery->domain,
               letter->to->address);
    mime_add_text_header(out, "Subject", letter->notice.title);
    buf_add_text(out, stationery->headers);
    if (!draft->is_confirmation)
        buf_printf(out,
                   "List-Unsubscribe: <%s" PATH_UNSUBSCRIBE "%s>\r\n"
                   "List-Unsubscribe-Post: List-Unsubscribe=One-Click\r\n",
                   draft->settings->site.url, draft->subscriber.text);
    if (draft->settings->mail.sendgrid_key)
        buf_printf(out, "X-SMTPAPI: {\"unique_args\":{\"tidings_id\":\"%s\"}}\r\n", letter->id.text);
}

static const char *phrase(const struct draft *draft, const char *key)
{
    return catalogue_text(draft->letter->words, key);
}

static const char *footer_of(const struct draft *draft)
{
    return draft->settings->mail.footer ? draft->settings->mail.footer : draft->stretch->batch->site_name;
}

/* Its links lead straight to their targets: it is what the wary read. */
static void write_text(struct buf *out, const struct draft *draft)
{
    const struct notice *notice = &draft->letter->notice;
    const char *site = draft->settings->site.url;
    buf_add_text(out, notice->body);
    if (notice->url)
        buf_printf(out, "%s%s", out->len ? "\n\n" : "", notice->url);
    buf_add_text(out, "\n\n--\n");
    if (!draft->is_confirmation)
        buf_printf(out, "%s: %s" PATH_PREFERENCES "%s\n%s: %s" PATH_UNSUBSCRIBE "%s\n", phrase(draft, "alerts_choose"),
                   site, draft->subscriber.text, phrase(draft, "alerts_leave_button"), site, draft->subscriber.text);
    buf_printf(out, "%s\n", footer_of(draft));
}

/* For text, and for a value in double quotes. */
static void add_escaped(struct buf *out, const char *text)
{
    static const char special[] = "&<>\"\n";
    static const char *const written[] = { "&amp;", "&lt;", "&gt;", "&quot;", "<br>\n" };
    while (!text_is_empty(text)) {
        const size_t plain = strcspn(text, special);
        buf_add(out, text, plain);
        text += plain;
        if (*text)
            buf_add_text(out, written[strchr(special, *text++) - special]);
    }
}

static void add_link(struct buf *out, const struct draft *draft, const char *target, const char *words)
{
    struct buf tracked = buf_in(out->arena);
    if (draft->letter->tracked)
        ticket_add_follow_link(&tracked, draft->settings->site.url, draft->stretch->secret, draft->letter->id.text,
                               target);
    buf_add_text(out, "<a href=\"");
    add_escaped(out, tracked.len ? buf_text(&tracked) : target);
    buf_add_text(out, "\">");
    add_escaped(out, words);
    buf_add_text(out, "</a>");
}

static void add_own_address(struct buf *out, const struct draft *draft, const char *path, const struct ticket *ticket)
{
    add_escaped(out, draft->settings->site.url);
    buf_add_text(out, path);
    buf_add_text(out, ticket->text);
}

static void add_own_link(struct buf *out, const struct draft *draft, const char *path, const char *key)
{
    buf_add_text(out, "<a href=\"");
    add_own_address(out, draft, path, &draft->subscriber);
    buf_add_text(out, "\">");
    add_escaped(out, phrase(draft, key));
    buf_add_text(out, "</a>");
}

static void add_content(struct buf *out, const struct draft *draft)
{
    const struct letter *letter = draft->letter;
    for (size_t i = 0; i < letter->headline_count; i++) {
        buf_add_text(out, "<p dir=\"auto\">");
        add_link(out, draft, letter->headlines[i].url, letter->headlines[i].title);
        buf_add_text(out, "<br><small>");
        add_escaped(out, letter->headlines[i].publisher);
        buf_add_text(out, "</small></p>\n");
    }
    if (!letter->headline_count) {
        buf_add_text(out, "<p dir=\"auto\">");
        add_escaped(out, letter->notice.body);
        buf_add_text(out, "</p>\n");
    }
    if (letter->notice.url) {
        const char *next_step = letter->to->active ? "alerts_choose" : "alerts_confirm_button";
        buf_add_text(out, "<p dir=\"auto\"><b>");
        add_link(out, draft, letter->notice.url,
                 phrase(draft, draft->is_confirmation ? next_step : "alerts_read_more"));
        buf_add_text(out, "</b></p>\n");
    }
}

static void write_html(struct buf *out, const struct draft *draft)
{
    buf_add_text(out, "<!doctype html>\n<meta name=\"viewport\" content=\"width=device-width\">\n"
                      "<div style=\"max-width:36em;margin:auto;font:16px/1.5 sans-serif\">\n<h2 dir=\"auto\">");
    add_escaped(out, draft->letter->notice.title);
    buf_add_text(out, "</h2>\n");
    add_content(out, draft);
    buf_add_text(out, "<hr><p dir=\"auto\"><small>");
    if (!draft->is_confirmation) {
        add_own_link(out, draft, PATH_PREFERENCES, "alerts_choose");
        buf_add_text(out, " | ");
        add_own_link(out, draft, PATH_UNSUBSCRIBE, "alerts_leave_button");
        buf_add_text(out, "<br>\n");
    }
    add_escaped(out, footer_of(draft));
    buf_add_text(out, "</small></p>\n");
    if (draft->letter->tracked) {
        buf_add_text(out, "<img src=\"");
        add_own_address(out, draft, PATH_OPENED, &draft->letter->id);
        buf_add_text(out, "\" width=\"1\" height=\"1\" alt=\"\">\n");
    }
    buf_add_text(out, "</div>\n");
}

enum status mail_write(struct arena *arena, const struct stationery *stationery, const struct stretch *stretch,
                       const struct letter *letter, struct span *out)
{
    const struct draft draft = { stationery->settings, stretch, letter, stretch->batch->kind == CAMPAIGN_CONFIRMATION,
                                 ticket_make(stretch->secret, TICKET_SUBSCRIBER, letter->to->id) };
    struct buf mail = buf_in(arena);
    struct buf part = buf_in(arena);
    buf_reserve(&mail, 4 * USUAL_PART);
    buf_reserve(&part, USUAL_PART);
    add_headers(&mail, stationery, &draft);

    write_text(&part, &draft);
    buf_add_text(&mail, PART("text/plain"));
    mime_add_body(&mail, buf_span(&part));

    buf_clear(&part);
    write_html(&part, &draft);
    buf_add_text(&mail, PART("text/html"));
    mime_add_body(&mail, buf_span(&part));
    buf_add_text(&mail, "\r\n--" BOUNDARY "--\r\n");
    *out = buf_span(&mail);
    return arena_status(arena);
}
