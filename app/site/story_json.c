#include "app/site/story_json.h"

#include <inttypes.h>

#include "app/core/json.h"
#include "app/site/article_json.h"

static void add_time(struct buf *out, const char *key, unix_time time)
{
    buf_printf(out, ",\"%s\":%s", key, time == TIME_NONE ? "null" : "\"");
    if (time != TIME_NONE) {
        clock_add_iso(out, time);
        buf_add_char(out, '"');
    }
}

static void add_flag(struct buf *out, const char *key, bool value)
{
    buf_printf(out, ",\"%s\":%s", key, value ? "true" : "false");
}

static void open_story(struct buf *out, const struct story *story)
{
    buf_printf(out, "{\"id\":\"%" PRId64 "\",\"title\":", story->id);
    json_add_string(out, story->lead.title);
    buf_printf(out, ",\"article_count\":%" PRId64 ",\"publisher_count\":%" PRId64, story->article_count,
               story->publisher_count);
    add_time(out, "first_published_at", story->first_at);
    add_time(out, "last_published_at", story->latest_at);
    add_time(out, "broke_at", story->broke_at);
    add_flag(out, "breaking", story->breaking);
    add_flag(out, "trending", story->trending);
    add_flag(out, "pinned", story->pinned);
}

void story_json_add(struct buf *out, const struct settings *settings, const struct story *story)
{
    open_story(out, story);
    buf_add_text(out, ",\"articles\":[");
    article_json_add(out, settings, &story->lead);
    for (size_t i = 0; i < story->other_count; i++) {
        buf_add_char(out, ',');
        article_json_add(out, settings, &story->others[i]);
    }
    buf_add_text(out, "]}");
}

void story_json_add_coverage(struct buf *out, const struct settings *settings, const struct story_coverage *coverage)
{
    open_story(out, &coverage->story);
    buf_add_text(out, ",\"lead\":");
    article_json_add(out, settings, &coverage->story.lead);
    buf_add_text(out, ",\"articles\":[");
    for (size_t i = 0; i < coverage->count; i++) {
        const struct story_entry *entry = &coverage->entries[i];
        buf_add_text(out, i ? ",{" : "{");
        article_json_add_members(out, settings, &entry->article);
        buf_add_text(out, ",\"copies\":");
        article_json_add_list(out, settings, entry->copies, entry->copy_count);
        buf_add_char(out, '}');
    }
    buf_add_text(out, "]}");
}
