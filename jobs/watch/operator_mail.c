#include "jobs/watch/operator_mail.h"

#include <curl/curl.h>

#include "app/core/channel.h"
#include "app/core/mailbox.h"
#include "jobs/notify/carrier.h"

static enum status address_letters(struct arena *arena, struct text_list to, struct notice notice, struct stretch *out)
{
    struct recipient *people = arena_alloc_array(arena, to.count, sizeof *people);
    out->letters = arena_alloc_array(arena, to.count, sizeof *out->letters);
    if (!people || !out->letters)
        return arena_status(arena);
    for (out->count = 0; out->count < to.count; out->count++) {
        struct mailbox mailbox;
        const enum status st = mailbox_parse(arena, span_of(to.items[out->count]), &mailbox);
        if (st != ST_OK)
            return status_wrap(st, "watch.to takes bare addresses");
        people[out->count].address = mailbox.address;
        out->letters[out->count] = (struct letter){
            .to = &people[out->count],
            .id = ticket_make(out->secret, TICKET_MESSAGE, random_between(1, INT64_MAX / 2)),
            .notice = notice,
        };
    }
    return ST_OK;
}

static enum status prepare(struct arena *arena, const struct settings *settings, struct notice notice,
                           struct stretch *out)
{
    /* That kind has no link to unsubscribe by. Nothing reads these tickets, so they need no real secret. */
    static const struct batch batch = { .kind = CAMPAIGN_CONFIRMATION };
    *out = (struct stretch){ .batch = &batch, .secret = span_of("watch") };
    if (!settings->watch.to.count)
        return status_fail(ST_INVALID, "set watch.to");
    const enum status st = channel_check(settings, CHANNEL_EMAIL);
    return st == ST_OK ? address_letters(arena, settings->watch.to, notice, out) : st;
}

enum status operator_mail_check(struct arena *arena, const struct settings *settings)
{
    return prepare(arena, settings, (struct notice){ 0 }, &(struct stretch){ 0 });
}

static enum status carry(const struct settings *settings, struct stretch *stretch)
{
    struct settings own = *settings;
    own.mail.connections = 1;
    own.mail.sendgrid_key = NULL;
    sem_t bell;
    sem_init(&bell, 0, 0);
    struct carrier *carrier = NULL;
    const enum status st = smtp_open(&(struct carrier_setup){ &own, stretch->secret, &bell }, &carrier);
    if (st == ST_OK) {
        carrier->send(carrier, stretch);
        while (sem_wait(&bell) != 0) /* a signal; notify.timeout ends the wait */
            continue;
        carrier->close(carrier);
    }
    sem_destroy(&bell);
    return st;
}

static enum status judge(const struct stretch *stretch)
{
    size_t sent = 0;
    for (size_t i = 0; i < stretch->count; i++)
        sent += stretch->letters[i].outcome.verdict == VERDICT_SENT;
    if (!sent)
        return status_fail(ST_FAILED, "cannot mail watch.to: %s", stretch->letters[0].outcome.cause);
    for (size_t i = 0; i < stretch->count; i++)
        if (stretch->letters[i].outcome.verdict != VERDICT_SENT)
            log_warning("an operator was not mailed", log_text("to", stretch->letters[i].to->address),
                        log_text("cause", stretch->letters[i].outcome.cause));
    return ST_OK;
}

enum status operator_mail_send(struct arena *arena, const struct settings *settings, struct notice notice)
{
    struct stretch stretch;
    enum status st = prepare(arena, settings, notice, &stretch);
    if (st != ST_OK)
        return st;
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        return status_fail(ST_FAILED, "cannot start libcurl");
    st = carry(settings, &stretch);
    curl_global_cleanup();
    return st == ST_OK ? judge(&stretch) : st;
}
