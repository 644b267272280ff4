/* Mail through libcurl's SMTP. Each connection has a thread, since libcurl blocks while it waits for the reply to a
 * mail's last line, even in its multi interface. */
#include <stdio.h>
#include <stdlib.h>

#include "app/core/url.h"
#include "jobs/notify/carrier.h"
#include "jobs/notify/mail.h"
#include "jobs/notify/upload.h"

#define MAIL_MEMORY (64 * MIB)

struct connection {
    struct smtp *smtp;
    CURL *easy;
    pthread_t thread;
    bool running;
    struct arena arena;
    struct upload upload;
    char error[CURL_ERROR_SIZE];
    char refusal[256]; /* the first reply of this mail that began with 4 or 5 */
};

struct smtp {
    struct carrier carrier;
    struct arena arena;
    struct stationery stationery;
    struct tray tray;
    size_t count;
    struct connection connections[];
};

static size_t on_reply_line(char *bytes, size_t size, size_t count, void *context)
{
    struct connection *connection = context;
    const struct span line = span_trim((struct span){ bytes, size * count });
    if (line.len && line.data[0] != '4' && line.data[0] != '5' && !span_starts(line, "221"))
        connection->refusal[0] = '\0'; /* the server has let us go on, as after a refused EHLO */
    else if (!connection->refusal[0] && !span_starts(line, "221"))
        snprintf(connection->refusal, sizeof connection->refusal, "%.*s", SPAN_ARG(line));
    return size * count;
}

static bool mentions(struct span reply, const char *const *phrases, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (span_find_fold(reply, phrases[i]))
            return true;
    return false;
}

/* A 550 to a recipient is also how servers refuse the sender, and retiring an address cannot be undone. So the reply
 * must say that it is the mailbox that is missing. */
static bool says_no_such_mailbox(struct span reply)
{
    static const char *const codes[] = { "5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1" };
    static const char *const missing[] = {
        "user unknown",   "unknown user",      "unknown recipient", "no such",
        "does not exist", "doesn't exist",     "invalid recipient", "invalid mailbox",
        "unrouteable",    "mailbox not found", "user not found",
    };
    static const char *const not_the_address[] = { " 5.7.", "-5.7.", " 5.1.7", " 5.1.8", "relay", "sender" };
    struct span words = span_skip(reply, strlen("550 "));
    if (!span_starts(reply, "550") && !span_starts(reply, "551") && !span_starts(reply, "553"))
        return false;
    return span_in_fold(span_cut(&words, " "), codes, COUNT_OF(codes)) ||
           (mentions(reply, missing, COUNT_OF(missing)) &&
            !mentions(reply, not_the_address, COUNT_OF(not_the_address)));
}

/* SMTP has no code of its own for "slow down", and not all servers say "sign in first" with a 530. */
static enum verdict judge_refusal(struct span reply, bool of_recipient, bool of_content)
{
    static const char *const throttling[] = { "throttl", "rate limit", "ratelimit", "rate exceeded", "too many mess" };
    static const char *const our_account[] = { "smtp auth", "authentication required", "authentication is required",
                                               "outgoing mail from" };
    if (reply.data[0] == '4' && !span_find(reply, " 4.2.") && mentions(reply, throttling, COUNT_OF(throttling)))
        return VERDICT_THROTTLED;
    if (span_starts(reply, "421") || span_starts(reply, "530") || (!of_recipient && !of_content) ||
        (of_recipient && mentions(reply, our_account, COUNT_OF(our_account))))
        return VERDICT_OUTAGE;
    if (reply.data[0] == '4')
        return VERDICT_LATER;
    return of_recipient && says_no_such_mailbox(reply) ? VERDICT_NO_SUCH_ADDRESS : VERDICT_REFUSED;
}

static struct outcome judge(const struct connection *connection, CURLcode result)
{
    if (result == CURLE_OK)
        return (struct outcome){ .verdict = VERDICT_SENT };
    const struct span reply = span_of(connection->refusal);
    const struct span error = span_of(connection->error[0] ? connection->error : curl_easy_strerror(result));
    if (!reply.len)
        return outcome_of(connection->upload.has_left ? VERDICT_DOUBT : VERDICT_OUTAGE, "%s", error.data);
    const bool of_content = connection->upload.has_left || span_starts(error, "DATA");
    return outcome_of(judge_refusal(reply, span_starts(error, "RCPT"), of_content), "%s", reply.data);
}

static struct outcome transmit(struct connection *connection, struct span mail)
{
    connection->upload = (struct upload){ mail, .only_once = true };
    connection->refusal[0] = '\0';
    return judge(connection, curl_easy_perform(connection->easy));
}

static struct outcome deliver(struct connection *connection, const struct parcel *parcel)
{
    struct span mail;
    arena_reset(&connection->arena);
    struct curl_slist recipient = { arena_strdup(&connection->arena, parcel->letters->to->address), NULL };
    const enum status st =
        mail_write(&connection->arena, &connection->smtp->stationery, parcel->stretch, parcel->letters, &mail);
    if (st != ST_OK)
        return outcome_of(VERDICT_LATER, "%s", status_cause(st));
    curl_easy_setopt(connection->easy, CURLOPT_MAIL_RCPT, &recipient);
    curl_easy_setopt(connection->easy, CURLOPT_INFILESIZE, (long)mail.len);
    struct outcome outcome = transmit(connection, mail);

    /* Servers end a connection that has been idle, or has carried enough, and mean nothing by it. */
    long new_connections = 0;
    curl_easy_getinfo(connection->easy, CURLINFO_NUM_CONNECTS, &new_connections);
    if (outcome.verdict == VERDICT_OUTAGE && !new_connections)
        outcome = transmit(connection, mail);
    curl_easy_setopt(connection->easy, CURLOPT_MAIL_RCPT, NULL);
    return outcome;
}

static void *run(void *context)
{
    struct connection *connection = context;
    struct tray *tray = &connection->smtp->tray;
    for (struct parcel parcel; tray_take(tray, 1, true, &parcel); tray_finish(tray, &parcel))
        parcel_decide(&parcel, deliver(connection, &parcel));
    curl_easy_cleanup(connection->easy); /* here, so that all say QUIT at once */
    connection->easy = NULL;
    return NULL;
}

/* A password is never sent in the clear, nor to a server that cannot prove its name, unless mail.tls is off. */
static void set_tls(CURL *easy, const struct mail_settings *mail)
{
    const struct url url = url_split(span_of(mail->url));
    const bool strict = mail->tls == MAIL_TLS_REQUIRED || url.userinfo.len || span_is_fold(url.scheme, "smtps");
    if (mail->tls != MAIL_TLS_OFF)
        curl_easy_setopt(easy, CURLOPT_USE_SSL, (long)(strict ? CURLUSESSL_ALL : CURLUSESSL_TRY));
    curl_easy_setopt(easy, CURLOPT_SSL_VERIFYPEER, (long)strict);
    curl_easy_setopt(easy, CURLOPT_SSL_VERIFYHOST, strict ? 2L : 0L);
}

/* libcurl takes the name for EHLO from the path, and otherwise sends the bare host name, which strict servers refuse.
 */
static const char *url_with_our_name(struct arena *arena, const struct stationery *stationery)
{
    const char *text = stationery->settings->mail.url;
    const struct url url = url_split(span_of(text));
    if (url.path.len > 1)
        return text;
    return arena_printf(arena, "%.*s://%.*s/%s", SPAN_ARG(url.scheme), SPAN_ARG(url.authority), stationery->domain);
}

static enum status start_connection(struct smtp *smtp, struct connection *connection)
{
    const struct settings *settings = smtp->stationery.settings;
    *connection = (struct connection){ smtp, curl_easy_init(), .arena = arena_make(MAIL_MEMORY) };
    CURL *easy = connection->easy;
    const char *url = url_with_our_name(&smtp->arena, &smtp->stationery);
    if (!easy || !url || !upload_attach(easy, &connection->upload, settings) ||
        curl_easy_setopt(easy, CURLOPT_URL, url) != CURLE_OK ||
        curl_easy_setopt(easy, CURLOPT_MAIL_FROM, smtp->stationery.from.address) != CURLE_OK)
        return status_fail(ST_NO_MEMORY, "out of memory");
    set_tls(easy, &settings->mail);
    curl_easy_setopt(easy, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, connection->error);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_reply_line);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, connection);
    /* The wait for the last reply is outside the limit on the whole. */
    curl_easy_setopt(easy, CURLOPT_FTP_RESPONSE_TIMEOUT, (long)((settings->notify.timeout_ms + 999) / 1000));
    const enum status st = thread_start(&connection->thread, run, connection);
    connection->running = st == ST_OK;
    return st;
}

static void smtp_send(struct carrier *carrier, struct stretch *stretch)
{
    tray_put(&((struct smtp *)carrier)->tray, stretch);
}

static void smtp_close(struct carrier *carrier)
{
    struct smtp *smtp = (struct smtp *)carrier;
    tray_close(&smtp->tray);
    for (struct connection *connection = smtp->connections; connection < smtp->connections + smtp->count;
         connection++) {
        if (connection->running)
            pthread_join(connection->thread, NULL);
        curl_easy_cleanup(connection->easy);
        arena_free(&connection->arena);
    }
    tray_destroy(&smtp->tray);
    arena_free(&smtp->arena);
    free(smtp);
}

enum status smtp_open(const struct carrier_setup *setup, struct carrier **out)
{
    const size_t wanted = (size_t)setup->settings->mail.connections;
    struct smtp *smtp = calloc(1, sizeof *smtp + wanted * sizeof *smtp->connections);
    if (!smtp)
        return status_fail(ST_NO_MEMORY, "out of memory");
    smtp->carrier = (struct carrier){ smtp_send, smtp_close };
    smtp->arena = arena_make(MIB);
    tray_init(&smtp->tray, setup->bell);
    enum status st = stationery_make(&smtp->arena, setup->settings, &smtp->stationery);
    while (st == ST_OK && smtp->count < wanted)
        st = start_connection(smtp, &smtp->connections[smtp->count++]);
    if (st == ST_OK)
        *out = &smtp->carrier;
    else
        smtp_close(&smtp->carrier);
    return st;
}

enum status smtp_probe(struct arena *arena, const struct settings *settings)
{
    struct stationery stationery;
    enum status st = stationery_make(arena, settings, &stationery);
    if (st != ST_OK)
        return st;
    struct connection connection = { .easy = curl_easy_init() };
    CURL *easy = connection.easy;
    const char *url = url_with_our_name(arena, &stationery);
    if (easy && url && upload_attach(easy, &connection.upload, settings) &&
        curl_easy_setopt(easy, CURLOPT_URL, url) == CURLE_OK &&
        curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, "NOOP") == CURLE_OK) {
        set_tls(easy, &settings->mail);
        curl_easy_setopt(easy, CURLOPT_NOBODY, 1L);
        curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, connection.error);
        curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_reply_line);
        curl_easy_setopt(easy, CURLOPT_HEADERDATA, &connection);
        const struct outcome outcome = judge(&connection, curl_easy_perform(easy));
        st = outcome.verdict == VERDICT_SENT ? ST_OK : status_fail(ST_UNAVAILABLE, "%s", outcome.cause);
    } else {
        st = status_fail(ST_NO_MEMORY, "out of memory");
    }
    curl_easy_cleanup(easy);
    return st;
}
