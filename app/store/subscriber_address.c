/* The part of subscriber.h that checks what people give us. No I/O. */
#include "app/core/category.h"
#include "app/core/domain.h"
#include "app/core/mailbox.h"
#include "app/core/push_key.h"
#include "app/core/url.h"
#include "app/store/subscriber.h"

enum { LONGEST_ENDPOINT = 2048, SHORTEST_TOKEN = 16, LONGEST_TOKEN = 1024 };

static struct fingerprint key_of(enum channel kind, const char *address)
{
    return FINGERPRINT(span_of(channel_name(kind)), span_of(address));
}

enum status subscriber_mail_address(struct arena *arena, struct span email, struct subscriber_address *out)
{
    struct mailbox mailbox;
    const enum status st = mailbox_parse(arena, email, &mailbox);
    if (st != ST_OK)
        return st;
    *out = (struct subscriber_address){ .kind = CHANNEL_EMAIL, .text = mailbox.address, .service = "" };
    out->key = key_of(CHANNEL_EMAIL, span_dup_lower(arena, span_of(mailbox.address)));
    return arena_status(arena);
}

static bool needs_no_dns(struct span host)
{
    return address_parse(host, &(struct address){ 0 }) || span_is(host, "localhost");
}

enum status subscriber_push_address(struct arena *arena, struct span endpoint, struct span p256dh, struct span auth,
                                    struct subscriber_address *out)
{
    const bool is_text = endpoint.len <= LONGEST_ENDPOINT && !memchr(endpoint.data, '\0', endpoint.len);
    const char *url = is_text ? url_normalize(arena, span_dup(arena, endpoint)) : NULL;
    const struct url parts = url_split(span_of(url));
    if (!url || parts.userinfo.data || !(span_is(parts.scheme, "https") || needs_no_dns(parts.host)))
        return status_fail(ST_INVALID, "endpoint must be an https address of at most %d bytes", LONGEST_ENDPOINT);
    *out = (struct subscriber_address){
        .kind = CHANNEL_WEBPUSH,
        .text = url,
        /* One service may have many hosts, as Microsoft's does. */
        .service = needs_no_dns(parts.host) ? span_dup(arena, parts.authority) : domain_registrable(arena, url),
        .key = key_of(CHANNEL_WEBPUSH, url),
    };
    const enum status st = push_keys_read(arena, p256dh, auth, &out->push_keys);
    return arena->failed ? arena_status(arena) : st;
}

enum status subscriber_fcm_address(struct arena *arena, struct span token, struct subscriber_address *out)
{
    bool fit = token.len >= SHORTEST_TOKEN && token.len <= LONGEST_TOKEN;
    for (size_t i = 0; fit && i < token.len; i++)
        fit = ascii_is_alnum(token.data[i]) || (token.data[i] && strchr(":_-.", token.data[i]));
    if (!fit)
        return status_fail(ST_INVALID, "an FCM token is %d to %d letters, digits and the marks : _ - .", SHORTEST_TOKEN,
                           LONGEST_TOKEN);
    *out = (struct subscriber_address){ .kind = CHANNEL_FCM, .text = span_dup(arena, token), .service = "" };
    out->key = key_of(CHANNEL_FCM, out->text);
    return arena_status(arena);
}

struct fingerprint subscriber_key(struct arena *arena, struct span address)
{
    const char *text = span_dup(arena, span_trim(address));
    struct subscriber_address mail;
    if (url_is_web(text))
        return key_of(CHANNEL_WEBPUSH, url_normalize(arena, text));
    return subscriber_mail_address(arena, address, &mail) == ST_OK ? mail.key : key_of(CHANNEL_FCM, text);
}

/* Leaves *out NULL for a word that asks for everything. */
typedef enum status choice_reader(struct arena *arena, const void *context, struct span word, const char **out);

static enum status read_choices(struct arena *arena, struct span written, choice_reader *read, const void *context,
                                struct text_list *out)
{
    const char *found[CHOICES_MAX];
    size_t count = 0;
    while (written.len) {
        const struct span word = span_trim(span_cut(&written, ",;|"));
        const char *choice = NULL;
        const enum status st = word.len ? read(arena, context, word, &choice) : ST_OK;
        if (st != ST_OK)
            return st;
        if (!choice || text_list_has((struct text_list){ found, count }, choice))
            continue;
        if (count == CHOICES_MAX)
            return status_fail(ST_INVALID, "more than %d regions or topics", CHOICES_MAX);
        found[count++] = choice;
    }
    const char **items = count ? arena_alloc_array(arena, count, sizeof *items) : NULL;
    if (items)
        memcpy(items, found, count * sizeof *items);
    *out = (struct text_list){ items, items ? count : 0 };
    return arena_status(arena);
}

static enum status read_region(struct arena *arena, const void *unused, struct span word, const char **out)
{
    (void)unused;
    struct region region;
    const enum status st = region_parse_name(word, &region);
    if (st == ST_OK && !region_is_all(region))
        *out = arena_strdup(arena, region.code);
    return st;
}

static enum status read_topic(struct arena *unused, const void *extra, struct span word, const char **out)
{
    (void)unused;
    return category_parse(*(const struct text_list *)extra, word, out);
}

enum status subscriber_read_regions(struct arena *arena, struct span written, struct text_list *out)
{
    return read_choices(arena, written, read_region, NULL, out);
}

enum status subscriber_read_topics(struct arena *arena, const struct settings *settings, struct span written,
                                   struct text_list *out)
{
    return read_choices(arena, written, read_topic, &settings->site.extra_categories, out);
}
