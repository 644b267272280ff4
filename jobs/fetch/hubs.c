#include "jobs/fetch/hubs.h"

#include <inttypes.h>

#include "app/core/url.h"
#include "app/core/utf8.h"
#include "app/store/subscription.h"
#include "jobs/fetch/crawl.h"
#include "jobs/fetch/reply.h"

#define WANTED_LEASE (10 * DAY)

enum { LONGEST_CAUSE = 200 };

static bool is_local(const char *url)
{
    const struct span host = url_split(span_of(url)).host;
    struct address address;
    if (address_parse(host, &address))
        return !address_is_public(&address);
    return span_is_fold(host, "localhost") || span_ends_fold(host, ".localhost");
}

/* A hub cannot fetch a private feed, must not learn its password, and cannot call a site that is only on loopback. */
static bool is_usable(const struct settings *settings, const struct claimed_source *source, const char *hub)
{
    const bool is_private = source->secret_header || url_split(span_of(source->url)).userinfo.len;
    return hub && !is_private && (!is_local(settings->site.url) || is_local(hub));
}

enum status hubs_follow(struct db *db, struct arena *arena, const struct settings *settings,
                        const struct claimed_source *source, const struct feed *feed, bool *changed)
{
    const char *hub = is_usable(settings, source, feed->hub) ? feed->hub : NULL;
    *changed =
        settings->fetch.websub && (!text_equal(hub, source->hub) || (hub && !text_equal(feed->self, source->topic)));
    return *changed ? subscription_replace(db, arena, source->id, hub, feed->self) : ST_OK;
}

static const char *form_for(struct arena *arena, const char *site_url, const struct subscription *subscription)
{
    struct buf form = buf_in(arena);
    buf_printf(&form, "hub.mode=%s&hub.topic=", subscription->source_id ? "subscribe" : "unsubscribe");
    url_add_encoded(&form, span_of(subscription->topic));
    buf_add_text(&form, "&hub.callback=");
    url_add_encoded(&form, span_of(arena_printf(arena, "%s" CALLBACK_PATH "%" PRId64 "/%s", site_url, subscription->id,
                                                subscription->token)));
    if (subscription->source_id)
        buf_printf(&form, "&hub.lease_seconds=%" PRId64 "&hub.secret=%s", WANTED_LEASE, subscription->secret);
    return buf_text(&form);
}

enum status hubs_claim(struct db *db, struct arena *arena, const struct settings *settings, size_t most,
                       struct hub_batch *out)
{
    const struct due_subscription *due = NULL;
    size_t count = 0;
    enum status st = settings->fetch.websub ? subscription_due(db, arena, most, &due, &count) : ST_OK;
    *out = (struct hub_batch){ .items = arena_alloc_array(arena, count, sizeof *out->items) };
    for (size_t i = 0; st == ST_OK && out->items && i < count; i++) {
        int64_t wait_ms = 0;
        struct subscription subscription;
        st = site_take_turn(db, arena, due[i].site, settings->fetch.host_delay_ms, &wait_ms);
        if (wait_ms && (!out->wait_ms || wait_ms < out->wait_ms))
            out->wait_ms = wait_ms;
        if (st != ST_OK || wait_ms)
            continue;
        st = subscription_claim(db, arena, due[i].id, &subscription);
        if (st == ST_OK)
            out->items[out->count++] = (struct hub_request){
                subscription.id, { .url = subscription.hub, .form = form_for(arena, settings->site.url, &subscription) }
            };
        else if (st == ST_NOT_FOUND)
            st = ST_OK;
    }
    return st == ST_OK ? arena_status(arena) : st;
}

enum status hubs_conclude(struct db *db, struct arena *arena, const struct fetch_settings *settings,
                          int64_t subscription_id, const struct fetch_reply *reply)
{
    enum status st = reply_check(reply);
    if (st != ST_OK) {
        const char *cause = utf8_line(arena, span_of(status_cause(st)), LONGEST_CAUSE);
        st = subscription_fail(db, arena, subscription_id, arena_printf(arena, "the request failed: %s", cause),
                               reply_wait(reply));
    }
    return st == ST_OK ? crawl_rest(db, arena, settings, reply) : st;
}
