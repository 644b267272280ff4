#include "jobs/parse/feed_json.h"

#include <json-c/json.h>
#include <limits.h>

#include "app/core/url.h"
#include "jobs/parse/json_loose.h"
#include "jobs/parse/language.h"
#include "jobs/parse/link.h"

static struct span text_at(struct json_object *object, const char *key)
{
    return json_loose_text(json_object_object_get(object, key));
}

static void add_authors(struct item_draft *draft, struct json_object *owner)
{
    struct json_object *authors = json_object_object_get(
        owner, json_loose_length(json_object_object_get(owner, "authors")) ? "authors" : "author");
    for (size_t i = 0; i < json_loose_length(authors) && i < ITEM_AUTHORS_MAX; i++) {
        struct json_object *author = json_loose_at(authors, i);
        item_draft_add_author(
            draft,
            json_loose_text(json_object_object_get(author, "name") ? json_object_object_get(author, "name") : author));
    }
}

static void add_files(struct item_draft *draft, struct json_object *item)
{
    static const char *const pictures[] = { "image", "banner_image" };
    for (size_t i = 0; i < COUNT_OF(pictures); i++)
        picture_consider(draft->scratch, &draft->picture, draft->base,
                         (struct picture_offer){ .url = text_at(item, pictures[i]), .role = PICTURE_MAIN });
    struct json_object *attachments = json_object_object_get(item, "attachments");
    for (size_t i = 0; i < json_loose_length(attachments); i++) {
        struct json_object *file = json_loose_at(attachments, i);
        item_draft_attach(draft, draft->base,
                          (struct picture_offer){ .url = text_at(file, "url"), .role = PICTURE_MAIN },
                          text_at(file, "mime_type"));
    }
}

static void read_item(struct feed_build *build, struct json_object *item, struct json_object *feed)
{
    struct item_draft *draft = &build->draft;
    const struct span html = text_at(item, "content_html");
    draft->title = (struct item_text){ .text = text_at(item, "title"), .kind = TEXT_UNSURE };
    draft->summary = (struct item_text){ .text = text_at(item, "summary"), .kind = TEXT_UNSURE };
    draft->content = html.len ? (struct item_text){ .text = html, .kind = TEXT_HTML }
                              : (struct item_text){ .text = text_at(item, "content_text"), .kind = TEXT_PLAIN };
    draft->guid = text_at(item, "id");
    draft->language = language_tag(draft->scratch, text_at(item, "language"));

    draft->link = link_resolve(draft->scratch, draft->base, text_at(item, "url"));
    if (!draft->link)
        draft->link = link_resolve(draft->scratch, draft->base, text_at(item, "external_url"));
    if (!draft->link)
        draft->link = url_resolve(draft->scratch, NULL, draft->guid);
    if (!feed_build_date_item(build, text_at(item, "date_published")))
        feed_build_date_item(build, text_at(item, "date_modified"));

    add_authors(draft, item);
    if (!draft->author_count)
        add_authors(draft, feed);
    struct json_object *tags = json_object_object_get(item, "tags");
    for (size_t i = 0; i < json_loose_length(tags); i++)
        item_draft_add_tag(draft, json_loose_text(json_loose_at(tags, i)));
    add_files(draft, item);
}

static void read_hub(struct feed_build *build, struct json_object *feed)
{
    struct json_object *hubs = json_object_object_get(feed, "hubs");
    for (size_t i = 0; i < json_loose_length(hubs) && !build->feed.hub; i++) {
        struct json_object *hub = json_loose_at(hubs, i);
        if (span_is_fold(text_at(hub, "type"), "WebSub") || span_is_fold(text_at(hub, "type"), "PubSubHubbub"))
            build->feed.hub = link_resolve(build->arena, build->input->url, text_at(hub, "url"));
    }
    build->feed.self = link_resolve(build->arena, build->input->url, text_at(feed, "feed_url"));
}

static enum status read_feed(struct feed_build *build, struct json_object *feed)
{
    struct json_object *items = json_object_object_get(feed, "items");
    const bool says_so = span_find(text_at(feed, "version"), "jsonfeed.org") != NULL;
    const bool looks_so = json_object_is_type(items, json_type_array) &&
                          (json_object_object_get(feed, "home_page_url") || json_object_object_get(feed, "feed_url") ||
                           json_object_object_get(feed, "title"));
    if (!says_so && !looks_so)
        return status_fail(ST_INVALID, "JSON, but not a JSON Feed");

    build->feed.format = FEED_JSON;
    build->feed.title = html_text_line(build->arena, text_at(feed, "title"), TEXT_UNSURE, ITEM_TITLE_MAX);
    build->feed.home_url = link_resolve(build->arena, build->input->url, text_at(feed, "home_page_url"));
    build->feed.language = language_tag(build->arena, text_at(feed, "language"));
    read_hub(build, feed);
    for (size_t i = 0; i < json_loose_length(items) && feed_build_start_item(build, build->input->url); i++) {
        read_item(build, json_loose_at(items, i), feed);
        feed_build_end_item(build);
    }
    return ST_OK;
}

/* json-c spends most of a kilobyte on the three bytes "{},", so they are counted first. It also takes single quotes
 * and comments, behind which they could hide from the count; no feed has those, and they end it. */
static enum status check_size(struct span text)
{
    size_t objects = 0;
    size_t values = 0;
    bool in_string = false;
    bool strings_are_sure = true;
    for (size_t i = 0; i < text.len; i++) {
        const char c = text.data[i];
        if (in_string && c == '\\') {
            i++;
        } else if (c == '"') {
            in_string = !in_string && strings_are_sure;
        } else if (!in_string) {
            objects += c == '{' || c == '[';
            values += c == ',';
            strings_are_sure = strings_are_sure && c != '\'' && c != '/';
        }
    }
    if (objects > FEED_JSON_OBJECTS_MAX || values > FEED_JSON_VALUES_MAX || text.len > INT_MAX)
        return status_fail(ST_TOO_LARGE, "JSON with more than %d objects and arrays, or %d values",
                           FEED_JSON_OBJECTS_MAX, FEED_JSON_VALUES_MAX);
    return ST_OK;
}

enum status feed_json_load(struct span text, struct json_object **out)
{
    enum status st = check_size(text);
    if (st != ST_OK)
        return st;
    struct json_tokener *tokener = json_tokener_new_ex(FEED_JSON_DEPTH_MAX);
    if (!tokener)
        return status_fail(ST_NO_MEMORY, "out of memory");
    *out = json_tokener_parse_ex(tokener, text.data, (int)text.len);
    const enum json_tokener_error error = json_tokener_get_error(tokener);
    if (error == json_tokener_continue)
        st = status_fail(ST_INVALID, "JSON that is cut short");
    else if (error == json_tokener_error_depth)
        st = status_fail(ST_TOO_LARGE, "JSON nested more than %d deep", FEED_JSON_DEPTH_MAX);
    else if (error != json_tokener_success)
        st = status_fail(ST_INVALID, "damaged JSON: %s at byte %zu", json_tokener_error_desc(error),
                         json_tokener_get_parse_end(tokener));
    json_tokener_free(tokener);
    return st;
}

enum status feed_json_read(struct feed_build *build, struct span text)
{
    struct json_object *feed = NULL;
    enum status st = feed_json_load(text, &feed);
    if (st == ST_OK)
        st = read_feed(build, feed);
    json_object_put(feed);
    return st;
}
