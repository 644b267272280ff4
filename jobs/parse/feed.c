#include "jobs/parse/feed.h"

#include "app/core/scan.h"
#include "jobs/parse/charset.h"
#include "jobs/parse/discover.h"
#include "jobs/parse/feed_api.h"
#include "jobs/parse/feed_json.h"
#include "jobs/parse/feed_vocabulary.h"
#include "jobs/parse/feed_xml.h"
#include "jobs/parse/html_scan.h"

enum { SNIFFED_BYTES = 1024 };

static enum status say_what_it_is(struct span text, struct xml_root root)
{
    const struct span head = scan_head(text, SNIFFED_BYTES);
    if (!text.len)
        return status_fail(ST_INVALID, "an empty reply");
    if (discover_is_bot_check(text))
        return status_fail(ST_INVALID, "blocked by a bot check");
    if (scan_offset_of_char(head, '\0') < head.len)
        return status_fail(ST_INVALID, "binary data, not a feed");
    if (span_is_fold(root.name, "opml"))
        return status_fail(ST_INVALID, "an OPML list of feeds, not a feed: import it instead");
    if (span_find_fold(head, "<!doctype html") || html_scan_tag_named(root.name) != GUMBO_TAG_UNKNOWN)
        return status_fail(ST_INVALID, "an HTML page, not a feed");
    if (root.name.len && text.data[0] == '<')
        return status_fail(ST_INVALID, "XML that starts with <%.*s>, not a feed", SPAN_ARG(root.name));
    return status_fail(ST_INVALID, "plain text, not a feed");
}

static enum status say_not_json(struct span text)
{
    if (!text.len || discover_is_bot_check(text))
        return say_what_it_is(text, (struct xml_root){ 0 });
    return status_fail(ST_INVALID, "%s, not JSON", text.data[0] == '<' ? "HTML or XML" : "plain text");
}

static enum status read_body(struct feed_build *build)
{
    const char *binary = discover_binary_kind(build->input->body);
    if (binary)
        return status_fail(ST_INVALID, "%s, not a feed", binary);
    struct span text;
    const enum status st = charset_decode(build->arena, build->input->body, build->input->content_type, &text);
    if (st != ST_OK)
        return st;

    const struct span trimmed = span_trim(text);
    const struct recipe *recipe = build->recipe;
    if (recipe && recipe->kind == SOURCE_JSON)
        return span_starts(trimmed, "{") || span_starts(trimmed, "[") ? feed_api_read(build, trimmed)
                                                                      : say_not_json(trimmed);
    if (span_starts(trimmed, "{") || span_starts(trimmed, "[{") || span_is(trimmed, "[]"))
        return feed_json_read(build, trimmed);
    const struct xml_root root = xml_repair_find_root(text, &feed_outline);
    return root.is_known ? feed_xml_read(build, text, root) : say_what_it_is(trimmed, root);
}

static enum status hand_over(struct feed_build *build, struct feed *out)
{
    struct feed feed = build->feed;
    feed.items = feed.count ? arena_alloc_array(build->arena, feed.count, sizeof *feed.items) : NULL;
    if (feed.items) {
        memcpy(feed.items, build->items.data, build->items.len);
        if (feed.format == FEED_SITEMAP && !feed.language)
            feed.language = feed.items[0].language;
        for (size_t i = 0; i < feed.count; i++)
            if (!feed.items[i].language)
                feed.items[i].language = feed.language;
    }
    feed.links = feed.link_count ? arena_alloc_array(build->arena, feed.link_count, sizeof *feed.links) : NULL;
    if (feed.links)
        memcpy(feed.links, build->links.data, build->links.len);
    const enum status st = arena_status(build->arena);
    if (st == ST_OK)
        *out = feed;
    return st;
}

enum status feed_parse(struct arena *arena, const struct feed_input *input, struct feed *out)
{
    return feed_parse_source(arena, input, NULL, out);
}

enum status feed_parse_source(struct arena *arena, const struct feed_input *input, const struct recipe *recipe,
                              struct feed *out)
{
    struct feed_build build = {
        .arena = arena,
        .input = input,
        .recipe = recipe,
        .items = buf_on_heap(SIZE_MAX),
        .links = buf_on_heap(SIZE_MAX),
        .scratch = arena_make(feed_arena_limit(input->body.len)),
    };
    *out = (struct feed){ 0 };
    enum status st = timezone_load(arena, input->timezone, &build.zone);
    if (st == ST_OK)
        st = read_body(&build);
    if (st == ST_OK)
        st = build.status;
    if (st == ST_OK)
        st = hand_over(&build, out);
    buf_free(&build.items);
    buf_free(&build.links);
    arena_free(&build.scratch);
    return st;
}
