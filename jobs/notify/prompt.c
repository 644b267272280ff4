#include "jobs/notify/prompt.h"

#include <inttypes.h>

#include "app/core/utf8.h"
#include "app/store/alert.h"
#include "app/store/story.h"

#define DIGEST_LIFETIME (12 * HOUR)

enum { LONGEST_TITLE = 150, LONGEST_BODY = 200 }; /* characters */

struct alerting {
    struct db *db;
    struct arena *arena;
    const struct settings *settings;
};

/* A publisher's braces must not become a slot, and so read out a subscriber's fields. */
static const char *as_plain_words(struct arena *arena, const char *text, size_t max_chars)
{
    struct buf out = buf_in(arena);
    for (const char *at = span_of(utf8_line(arena, span_of(text), max_chars)).data; *at; at++)
        buf_add(&out, at[0] == '{' && at[1] == '{' ? "{ " : at, at[0] == '{' && at[1] == '{' ? 2 : 1);
    return buf_text(&out);
}

static void add_missing(const char **into, size_t *count, struct text_list more)
{
    for (size_t i = 0; i < more.count && *count < CHOICES_MAX; i++)
        if (!text_list_has((struct text_list){ into, *count }, more.items[i]))
            into[(*count)++] = more.items[i];
}

static struct audience audience_of(struct arena *arena, const struct story *story)
{
    const char **regions = arena_alloc_array(arena, CHOICES_MAX, sizeof *regions);
    const char **topics = arena_alloc_array(arena, CHOICES_MAX, sizeof *topics);
    struct audience audience = { { regions, 0 }, { topics, 0 }, { NULL, 0 } };
    for (size_t i = 0; regions && topics && i <= story->other_count; i++) {
        const struct article *article = i ? &story->others[i - 1] : &story->lead;
        add_missing(regions, &audience.regions.count, article->regions);
        add_missing(topics, &audience.topics.count, article->categories);
    }
    return audience;
}

/* Mail goes by one channel, so that nobody gets it twice. */
static enum status reach_of(struct db *db, struct arena *arena, const struct settings *settings, enum channel channel,
                            struct reach *out)
{
    *out = (struct reach){ 0 };
    const bool is_used = channel_is_push(channel) || channel == channel_for_mail(settings);
    return is_used && channel_check(settings, channel) == ST_OK ? alert_reach(db, arena, channel, out) : ST_OK;
}

static enum status raise_alert(const struct alerting *alerting, const struct story *story)
{
    struct arena *arena = alerting->arena;
    const struct settings *settings = alerting->settings;
    const struct article *lead = &story->lead;
    struct campaign_draft draft = {
        .kind = CAMPAIGN_ALERT,
        .notice = { as_plain_words(arena, lead->title, LONGEST_TITLE),
                    as_plain_words(arena, lead->summary ? lead->summary : lead->publisher.name, LONGEST_BODY),
                    arena_printf(arena, "%s/article/%" PRId64, settings->site.url, lead->id) },
        .audience = audience_of(arena, story),
        .story_id = story->id,
        .lifetime = settings->notify.alert_lifetime_ms / 1000,
        .proposed = settings->notify.alerts == ALERTS_PROPOSE,
    };
    enum status st = ST_OK;
    for (int channel = 0; st == ST_OK && channel < CHANNEL_COUNT; channel++) {
        struct reach reach = { 0 };
        draft.channel = (enum channel)channel;
        if (channel_is_push(draft.channel) || settings->notify.alerts_by_mail)
            st = reach_of(alerting->db, arena, settings, draft.channel, &reach);
        if (st == ST_OK && reach.anyone)
            st = campaign_create(alerting->db, arena, settings, &draft, &(int64_t){ 0 }, &(bool){ false });
    }
    if (st == ST_INVALID) /* it would be so again, and must not stop the sender */
        log_error("alert cannot be made", log_int("story", story->id), log_cause(st));
    return st == ST_INVALID ? ST_OK : st;
}

static enum status alert_for_one_story(void *context)
{
    const struct alerting *alerting = context;
    struct stores stores = { .settings = alerting->settings, .primary = alerting->db };
    struct story_page page = { 0 };
    int64_t id = 0;
    enum status st =
        alert_claim(alerting->db, alerting->arena, alerting->settings->notify.alert_lifetime_ms / 1000, &id);
    if (st == ST_OK)
        st =
            story_list(&stores, alerting->arena, (struct view){ REGION_ALL, NULL }, (struct int_list){ &id, 1 }, &page);
    return st == ST_OK && page.count ? raise_alert(alerting, page.items) : st;
}

enum status prompt_alerts(struct db *db, struct arena *arena, const struct settings *settings)
{
    enum status st = ST_OK;
    while (st == ST_OK && settings->notify.alerts != ALERTS_OFF)
        st = db_transaction(db, alert_for_one_story, &(struct alerting){ db, arena, settings });
    return st == ST_NOT_FOUND ? ST_OK : st;
}

enum status prompt_digests(struct db *db, struct arena *arena, const struct settings *settings)
{
    struct campaign_draft draft = {
        .kind = CAMPAIGN_DIGEST,
        .notice = { "Daily digest", "", arena_printf(arena, "%s/", settings->site.url) }, /* each gets their own text */
        .lifetime = DIGEST_LIFETIME,
    };
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        struct reach reach;
        draft.channel = (enum channel)channel;
        enum status st = reach_of(db, arena, settings, draft.channel, &reach);
        if (st == ST_OK && reach.digest_due)
            st = campaign_create(db, arena, settings, &draft, &(int64_t){ 0 }, &(bool){ false });
        if (st != ST_OK && st != ST_CONFLICT) /* which says that one is under way */
            return st;
    }
    return ST_OK;
}
