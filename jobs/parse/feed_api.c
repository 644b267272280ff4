#include "jobs/parse/feed_api.h"

#include "app/core/scan.h"
#include "app/core/url.h"
#include "jobs/parse/feed_json.h"
#include "jobs/parse/json_loose.h"
#include "jobs/parse/json_path.h"
#include "jobs/parse/link.h"

static const char *const usual_paths[RECIPE_FIELDS] = {
    [RECIPE_ITEM] = ("items|articles|posts|stories|results|entries|news|data.items|data.articles|data.posts|"
                     "response.results|response.docs|data|$"),
    [RECIPE_LINK] = "url|link|permalink|canonical_url|web_url|webUrl|href",
    [RECIPE_TITLE] = "title|headline|webTitle|name",
    [RECIPE_DATE] = ("published_at|publishedAt|date_published|datePublished|published|pub_date|pubDate|"
                     "webPublicationDate|date|created_at|createdAt"),
    [RECIPE_PICTURE] = "image|image_url|imageUrl|feature_image|featured_image|urlToImage|picture|thumbnail",
    [RECIPE_SUMMARY] = "summary|description|excerpt|abstract|standfirst|teaser",
    [RECIPE_AUTHOR] = "authors|author|byline",
    [RECIPE_GUID] = "guid|uuid|id",
    [RECIPE_TAGS] = "tags|keywords",
    [RECIPE_NEXT] = "next|next_url|next_page_url|links.next|_links.next|paging.next|pagination.next|meta.next",
};

static const char *const wordpress_paths[RECIPE_FIELDS] = {
    [RECIPE_ITEM] = "$",
    [RECIPE_LINK] = "link",
    [RECIPE_TITLE] = "title.rendered",
    [RECIPE_DATE] = "date_gmt",
    [RECIPE_PICTURE] = "_embedded.wp:featuredmedia[0].source_url|jetpack_featured_media_url",
    [RECIPE_SUMMARY] = "excerpt.rendered",
    [RECIPE_AUTHOR] = "_embedded.author[*].name",
    [RECIPE_GUID] = "guid.rendered|id",
    [RECIPE_TAGS] = "_embedded.wp:term[*][*].name",
};

struct reading {
    struct feed_build *build;
    struct span paths[RECIPE_FIELDS];
    bool is_wordpress;
    bool matched[RECIPE_FIELDS];
    size_t entries;
};

/* A value may come wrapped, as in {"name": "A. Writer"} or {"url": "a.jpg", "width": 600}. */
static struct span text_in(struct json_object *value, enum recipe_field field)
{
    const bool is_address = field == RECIPE_LINK || field == RECIPE_PICTURE || field == RECIPE_NEXT;
    if (json_object_is_type(value, json_type_array))
        value = json_object_array_get_idx(value, 0);
    if (json_object_is_type(value, json_type_object))
        value = json_path_first(value, span_of(is_address ? "url|href|src" : "rendered|name|title|text|main"));
    return json_loose_text(value);
}

static struct span text_at(struct reading *reading, struct json_object *item, enum recipe_field field)
{
    const struct span text = text_in(json_path_first(item, reading->paths[field]), field);
    reading->matched[field] = reading->matched[field] || text.len;
    return text;
}

static bool is_template(enum recipe_field field, struct span path)
{
    return field == RECIPE_LINK && span_find(path, "{");
}

/* "https://example.org/news/{slug}". Empty if the item lacks a value. */
static struct span fill_template(struct arena *arena, struct span template, struct json_object *item)
{
    struct buf link = buf_in(arena);
    buf_add_span(&link, scan_past(&template, "{"));
    while (template.len) {
        const struct span value = json_loose_text(json_path_first(item, scan_past(&template, "}")));
        if (!value.len)
            return value;
        buf_add_span(&link, value);
        buf_add_span(&link, scan_past(&template, "{"));
    }
    return buf_span(&link);
}

struct naming {
    struct item_draft *draft;
    void (*add)(struct item_draft *draft, struct span name);
};

static bool add_names(void *context, struct json_object *names)
{
    const struct naming *naming = context;
    for (size_t i = 0; i < json_loose_length(names); i++) {
        struct json_object *name = json_loose_at(names, i);
        if (!json_object_is_type(name, json_type_int)) /* an id, which names nothing */
            naming->add(naming->draft, text_in(name, RECIPE_TAGS));
    }
    return true;
}

static void read_names(struct reading *reading, struct json_object *item, enum recipe_field field, struct naming naming)
{
    reading->matched[field] =
        json_path_each(item, reading->paths[field], add_names, &naming) || reading->matched[field];
}

static bool read_item(struct reading *reading, struct json_object *item)
{
    struct feed_build *build = reading->build;
    struct item_draft *draft = &build->draft;
    if (!feed_build_start_item(build, build->input->url))
        return false;
    reading->entries++;
    const struct span link_path = reading->paths[RECIPE_LINK];
    draft->link = link_resolve(draft->scratch, draft->base,
                               is_template(RECIPE_LINK, link_path) ? fill_template(draft->scratch, link_path, item)
                                                                   : text_at(reading, item, RECIPE_LINK));
    reading->matched[RECIPE_LINK] = reading->matched[RECIPE_LINK] || draft->link;

    const enum text_kind kind = reading->is_wordpress ? TEXT_HTML : TEXT_UNSURE;
    const struct span content = text_in(json_path_first(item, span_of("content|body")), RECIPE_SUMMARY);
    draft->title = (struct item_text){ .text = text_at(reading, item, RECIPE_TITLE), .kind = kind };
    draft->summary = (struct item_text){ .text = text_at(reading, item, RECIPE_SUMMARY), .kind = kind };
    draft->content = (struct item_text){ .text = content, .kind = kind };
    draft->guid = text_at(reading, item, RECIPE_GUID);
    feed_build_date_item(build, text_at(reading, item, RECIPE_DATE));
    picture_consider(draft->scratch, &draft->picture, draft->base,
                     (struct picture_offer){ .url = text_at(reading, item, RECIPE_PICTURE), .role = PICTURE_MAIN });
    read_names(reading, item, RECIPE_AUTHOR, (struct naming){ draft, item_draft_add_author });
    read_names(reading, item, RECIPE_TAGS, (struct naming){ draft, item_draft_add_tag });
    feed_build_end_item(build);
    return true;
}

static bool read_items(void *context, struct json_object *items)
{
    bool more = true;
    for (size_t i = 0; more && i < json_loose_length(items); i++)
        more = read_item(context, json_loose_at(items, i));
    return more;
}

static enum status judge_paths(const struct reading *reading)
{
    struct feed_build *build = reading->build;
    const char *const *given = build->recipe->fields;
    for (enum recipe_field field = RECIPE_LINK; reading->entries && field < RECIPE_NEXT; field++) {
        if (reading->matched[field])
            continue;
        const bool is_vital = field == RECIPE_LINK || (field == RECIPE_TITLE && given[field]);
        if (is_vital && !given[field])
            return status_fail(ST_INVALID, "JSON in which no item has a link: name the fields with --item and --link");
        if (given[field] && (is_vital || !build->feed.warning))
            build->feed.warning = arena_printf(build->arena, "the %s path \"%s\" matches nothing",
                                               recipe_field_names[field], given[field]);
        if (is_vital && build->feed.warning)
            return status_fail(ST_INVALID, "%s", build->feed.warning);
    }
    return ST_OK;
}

static enum status read_document(struct reading *reading, struct json_object *root)
{
    struct feed_build *build = reading->build;
    const char *const *given = build->recipe->fields;
    if (reading->is_wordpress && !given[RECIPE_ITEM] && !json_object_is_type(root, json_type_array))
        return status_fail(ST_INVALID, "JSON, but not a list of WordPress posts");
    if (!json_path_each(root, reading->paths[RECIPE_ITEM], read_items, reading))
        return status_fail(ST_INVALID, "the item path \"%s\" matches nothing",
                           given[RECIPE_ITEM] ? given[RECIPE_ITEM] : "$");
    /* Under a usual name it may as well be a page's number or a cursor, which would take --page-param. */
    const struct span next = text_at(reading, root, RECIPE_NEXT);
    if (next.len && (given[RECIPE_NEXT] || span_starts(next, "http") || strchr("/?", next.data[0])))
        build->feed.next = span_dup(build->arena, next);
    return judge_paths(reading);
}

enum status feed_api_read(struct feed_build *build, struct span text)
{
    const char *const *given = build->recipe->fields;
    struct reading reading = { .build = build, .is_wordpress = given[RECIPE_PRESET] != NULL };
    for (size_t i = 0; i < RECIPE_FIELDS; i++)
        reading.paths[i] = span_of(given[i] ? given[i] : reading.is_wordpress ? wordpress_paths[i] : usual_paths[i]);
    if (reading.is_wordpress && !given[RECIPE_DATE])
        build->zone = NULL; /* date_gmt names no zone, and is in UTC */
    build->feed.format = FEED_API;

    struct json_object *root = NULL;
    enum status st = feed_json_load(text, &root);
    if (st == ST_OK)
        st = read_document(&reading, root);
    json_object_put(root);
    return st;
}

enum status feed_api_check_path(enum recipe_field field, const char *path)
{
    struct span rest = span_of(path);
    if (!is_template(field, rest))
        return json_path_check(rest);
    enum status st = ST_OK;
    while (st == ST_OK && span_find(rest, "{")) {
        scan_past(&rest, "{");
        st = span_find(rest, "}") ? json_path_check(scan_past(&rest, "}"))
                                  : status_fail(ST_INVALID, "\"%s\" has a { that is never closed", path);
    }
    return st;
}
