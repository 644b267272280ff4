#include "app/core/channel.h"

#include "app/core/mailbox.h"
#include "app/core/url.h"

static const char *const names[CHANNEL_COUNT] = { "email", "webpush", "fcm", "gateway" };

const char *channel_name(enum channel channel)
{
    return names[channel];
}

enum status channel_parse(struct span text, enum channel *out)
{
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (span_is_fold(text, names[i])) {
            *out = (enum channel)i;
            return ST_OK;
        }
    }
    return status_fail(ST_INVALID, "\"%.*s\" is no channel; there are email, webpush, fcm and gateway", SPAN_ARG(text));
}

static enum status check_sender(const char *setting, const char *value)
{
    struct arena arena = arena_make(64 * KIB);
    struct mailbox mailbox;
    const enum status st = mailbox_parse(&arena, span_of(value), &mailbox);
    arena_free(&arena);
    return st == ST_OK ? ST_OK : status_wrap(st, "%s", setting);
}

static enum status check_mail(const struct mail_settings *mail)
{
    if (!mail->url || !mail->from)
        return status_fail(ST_INVALID, "set %s", mail->url ? "mail.from" : "mail.url and mail.from");
    const struct url url = url_split(span_of(mail->url));
    if (!url.host.len || !(span_is_fold(url.scheme, "smtp") || span_is_fold(url.scheme, "smtps")))
        return status_fail(ST_INVALID, "mail.url must be like smtp://host:587 or smtps://user:password@host");
    const enum status st = check_sender("mail.from", mail->from);
    return st == ST_OK && mail->reply_to ? check_sender("mail.reply_to", mail->reply_to) : st;
}

static enum status check(const struct settings *settings, enum channel channel)
{
    switch (channel) {
    case CHANNEL_EMAIL:
        return check_mail(&settings->mail);
    case CHANNEL_WEBPUSH:
        return settings->push.enabled ? ST_OK : status_fail(ST_INVALID, "push.enabled is off");
    case CHANNEL_FCM:
        return settings->fcm.key_file ? ST_OK : status_fail(ST_INVALID, "set fcm.key_file");
    case CHANNEL_GATEWAY:
        break;
    }
    if (!settings->gateway.url || !settings->gateway.secret)
        return status_fail(ST_INVALID, "set gateway.url and gateway.secret");
    return url_is_web(settings->gateway.url) ? ST_OK : status_fail(ST_INVALID, "gateway.url must be http or https");
}

enum status channel_check(const struct settings *settings, enum channel channel)
{
    const enum status st = check(settings, channel);
    return st == ST_OK ? ST_OK : status_wrap(st, "the channel %s is not set up", names[channel]);
}

enum channel channel_for_mail(const struct settings *settings)
{
    return !settings->mail.url && settings->gateway.url ? CHANNEL_GATEWAY : CHANNEL_EMAIL;
}
