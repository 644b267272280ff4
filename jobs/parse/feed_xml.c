/* Follows the document's structure: which element is the feed, an item, or a field of either. */
#include "jobs/parse/feed_xml.h"

#include "app/core/url.h"
#include "jobs/parse/feed_field.h"
#include "jobs/parse/language.h"

enum { KNOWN_SPACES = 16, RANK_ABOUT = 1 };

struct level {
    enum { LEVEL_OTHER, LEVEL_FEED, LEVEL_ITEM, LEVEL_GROUP, LEVEL_FILE, LEVEL_FIELD } kind;
    const char *base;
};

struct reading {
    struct feed_fields fields;
    struct level levels[XML_DEPTH_MAX + 1];
    bool has_channel;
    bool is_news; /* the sitemap entry being read */
    /* libxml2 keeps one copy of each name, so a namespace that has been looked up is known by its pointers. */
    struct known_space {
        const char *prefix, *uri;
        enum feed_space space;
    } known[KNOWN_SPACES];
    size_t known_count;
};

static enum feed_space space_of(struct reading *reading, const struct xml_element *element)
{
    for (size_t i = 0; i < reading->known_count && i < KNOWN_SPACES; i++)
        if (reading->known[i].prefix == element->prefix && reading->known[i].uri == element->namespace_uri)
            return reading->known[i].space;
    const enum feed_space space = feed_vocabulary_space(element);
    reading->known[reading->known_count++ % KNOWN_SPACES] =
        (struct known_space){ element->prefix, element->namespace_uri, space };
    return space;
}

static const char *base_of(struct arena *arena, const struct xml_element *element, const char *inherited)
{
    const struct span stated = xml_value(element, "base");
    const char *base = stated.len && !arena->failed ? url_resolve(arena, inherited, stated) : NULL;
    return base ? base : inherited;
}

static bool is_item(const struct reading *reading, const struct xml_element *element)
{
    const enum feed_format format = reading->fields.build->feed.format;
    if (format == FEED_SITEMAP || format == FEED_SITEMAP_INDEX)
        return span_is_fold(element->name, format == FEED_SITEMAP ? "url" : "sitemap");
    return span_is_fold(element->name, "item") || span_is_fold(element->name, "entry");
}

static bool open_item(struct reading *reading, const struct xml_element *element, struct level *level)
{
    struct feed_fields *fields = &reading->fields;
    struct feed_build *build = fields->build;
    if (!feed_build_start_item(build, NULL))
        return false;
    *level = (struct level){ LEVEL_ITEM, base_of(&build->scratch, element, level->base) };
    build->draft.base = level->base;
    build->draft.language = language_tag(&build->scratch, xml_value(element, "lang"));
    fields->in_item = true;
    reading->is_news = false;
    memset(fields->item_ranks, 0, sizeof fields->item_ranks);

    /* RSS 1.0 names an item by an address, which is usually its link. */
    build->draft.guid = span_of(span_dup(&build->scratch, xml_value(element, "about")));
    feed_field_offer_link(fields, NULL, build->draft.guid, RANK_ABOUT);
    return true;
}

static void close_item(struct reading *reading)
{
    struct feed_build *build = reading->fields.build;
    reading->fields.in_item = false;
    if (build->feed.format == FEED_SITEMAP_INDEX || (build->feed.format == FEED_SITEMAP && !reading->is_news)) {
        feed_build_end_link(build);
        return;
    }
    if (!build->draft.author_count && reading->fields.feed_author)
        item_draft_add_author(&build->draft, span_of(reading->fields.feed_author));
    feed_build_end_item(build);
}

static void open_field(struct reading *reading, const struct xml_element *element, enum feed_space space,
                       struct level *level)
{
    struct feed_fields *fields = &reading->fields;
    const struct feed_term *term = feed_vocabulary_term(space, element->name);
    /* The title and description of an attached file are its caption, not the article's. */
    if (term->field == FIELD_NONE || (level[-1].kind == LEVEL_FILE && term->field != FIELD_THUMBNAIL &&
                                      term->field != FIELD_FILE && space == SPACE_MEDIA))
        return;
    reading->is_news = reading->is_news || space == SPACE_NEWS;
    level->base = base_of(fields->in_item ? &fields->build->scratch : fields->build->arena, element, level->base);
    if (feed_field_open(fields, term, element, level->base))
        level->kind = LEVEL_FIELD;
    else if (fields->in_item && term->field == FIELD_GROUP)
        level->kind = LEVEL_GROUP;
    else if (fields->in_item && term->field == FIELD_FILE)
        level->kind = LEVEL_FILE;
}

static bool on_open(void *context, const struct xml_element *element)
{
    struct reading *reading = context;
    struct feed_fields *fields = &reading->fields;
    struct feed_build *build = fields->build;
    struct level *level = &reading->levels[element->depth];
    *level = (struct level){ LEVEL_OTHER, element->depth ? level[-1].base : build->input->url };
    if (fields->field != FIELD_NONE) {
        feed_field_open_child(fields, element);
        return true;
    }

    const enum feed_space space = space_of(reading, element);
    const bool is_core = space == SPACE_CORE || space == SPACE_ATOM;
    const bool is_channel = is_core && !fields->in_item && span_is_fold(element->name, "channel");
    if (!element->depth || is_channel) {
        *level = (struct level){ LEVEL_FEED, base_of(build->arena, element, level->base) };
        reading->has_channel = reading->has_channel || is_channel;
        if (!build->feed.language)
            build->feed.language = language_tag(build->arena, xml_value(element, "lang"));
    } else if (is_core && !fields->in_item && is_item(reading, element)) {
        return open_item(reading, element, level);
    } else if (level[-1].kind == LEVEL_FEED || level[-1].kind == LEVEL_ITEM ||
               (level[-1].kind != LEVEL_OTHER && !is_core)) {
        open_field(reading, element, space, level);
    }
    return true;
}

static void on_text(void *context, struct span piece)
{
    struct reading *reading = context;
    if (reading->fields.field != FIELD_NONE)
        feed_field_add_text(&reading->fields, piece);
}

static void on_close(void *context, struct span name, size_t depth)
{
    struct reading *reading = context;
    if (reading->levels[depth].kind == LEVEL_FIELD)
        feed_field_close(&reading->fields);
    else if (reading->levels[depth].kind == LEVEL_ITEM)
        close_item(reading);
    else if (reading->fields.field != FIELD_NONE)
        feed_field_close_child(&reading->fields, name);
}

enum status feed_xml_read(struct feed_build *build, struct span text, struct xml_root root)
{
    const bool is_index = span_is_fold(root.name, "sitemapindex");
    if (is_index && !build->recipe)
        return status_fail(ST_INVALID, "a sitemap index, not a feed: use the news sitemap that it lists");
    build->feed.format = span_is_fold(root.name, "feed")     ? FEED_ATOM
                         : span_is_fold(root.name, "urlset") ? FEED_SITEMAP
                         : is_index                          ? FEED_SITEMAP_INDEX
                                                             : FEED_RSS;
    struct reading reading = { .fields = { .build = build, .text = buf_on_heap(SIZE_MAX) } };
    enum status st = xml_read(text, root, &feed_outline, &(struct xml_reader){ &reading, on_open, on_text, on_close });
    if (st == ST_OK)
        st = buf_status(&reading.fields.text);
    buf_free(&reading.fields.text);
    if (st != ST_OK || build->feed.count || build->feed.truncated)
        return st;
    if (build->feed.link_count && !build->recipe)
        return status_fail(ST_INVALID, "a sitemap with no news entries, not a feed");
    if (span_is_fold(root.name, "rdf") && !reading.has_channel)
        return status_fail(ST_INVALID, "RDF data, not a feed");
    return ST_OK;
}
