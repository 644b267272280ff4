/* schema.org in <script type="application/ld+json">. */
#include <json-c/json.h>

#include "app/core/scan.h"
#include "app/core/url.h"
#include "jobs/parse/json_loose.h"
#include "jobs/parse/link.h"
#include "jobs/parse/page_facts.h"

enum {
    MOST_SCRIPTS = 50,
    MOST_THINGS = 300,
    MOST_BRACKETS = 20000, /* in all scripts: json-c takes most of a kilobyte for each object */
    MOST_BYTES = 1 << 20,
    MOST_VALUES = 30, /* of one property */
};

/* How well a thing stands for the page. */
enum fitness { UNFIT, WEB_PAGE, OTHER_WORK, ARTICLE_ELSEWHERE, ARTICLE, THIS_ARTICLE };

struct graph {
    const struct web_page *page;
    struct json_object *roots[MOST_SCRIPTS];
    size_t root_count;
    struct json_object *things[MOST_THINGS];
    size_t count;
    size_t brackets, bytes;
};

static void add_things(struct graph *graph, struct json_object *list)
{
    for (size_t i = 0; i < json_loose_length(list) && graph->count < MOST_THINGS; i++)
        if (json_loose_at(list, i))
            graph->things[graph->count++] = json_loose_at(list, i);
}

/* The reading is not strict: many have a comment or CDATA around them, line breaks in strings, or a closing ";". */
static void read_script(struct graph *graph, struct span text)
{
    if (span_find(scan_head(text, 40), "<![CDATA["))
        scan_past(&text, "<![CDATA[");
    while (text.len && text.data[0] != '{' && text.data[0] != '[')
        scan_take(&text, 1);
    size_t brackets = graph->brackets;
    for (size_t i = 0; i < text.len; i++)
        brackets += text.data[i] == '{' || text.data[i] == '[';
    if (!text.len || brackets > MOST_BRACKETS || graph->bytes + text.len > MOST_BYTES)
        return;
    graph->brackets = brackets;
    graph->bytes += text.len;
    struct json_tokener *tokener = json_tokener_new();
    if (!tokener) {
        graph->page->arena->failed = true;
        return;
    }
    struct json_object *root = json_tokener_parse_ex(tokener, text.data, (int)text.len);
    json_tokener_free(tokener);
    graph->roots[graph->root_count++] = root;
    add_things(graph, root);
}

static void read_scripts(struct graph *graph)
{
    const struct html_tree *tree = &graph->page->tree;
    for (node_id id = 1; id < tree->count && graph->root_count < MOST_SCRIPTS; id++) {
        const struct html_node *node = &tree->nodes[id];
        if (node->tag == GUMBO_TAG_SCRIPT && node->end > id + 1 &&
            span_starts_fold(html_value(node, "type"), "application/ld+json"))
            read_script(graph, tree->nodes[id + 1].source);
    }
    for (size_t i = 0; i < graph->count; i++) {
        struct json_object *thing = graph->things[i];
        add_things(graph, json_object_object_get(thing, "@graph"));
        add_things(graph,
                   json_object_is_type(thing, json_type_array) ? thing : json_object_object_get(thing, "mainEntity"));
    }
}

/* A value may be text, {"@value": text}, or a list of those. */
static struct span text_at(struct json_object *thing, const char *key)
{
    struct json_object *value = json_loose_at(json_object_object_get(thing, key), 0);
    struct json_object *inner = json_object_object_get(value, "@value");
    return json_loose_text(inner ? inner : value);
}

/* The text of a value that may be a thing, or a reference to one: its `key`. */
static struct span text_through(const struct graph *graph, struct json_object *value, const char *key)
{
    const struct span id = text_at(value, "@id");
    struct span text = json_object_is_type(value, json_type_object) ? text_at(value, key) : json_loose_text(value);
    for (size_t i = 0; i < graph->count && id.len && !text.len; i++)
        if (span_equal(text_at(graph->things[i], "@id"), id))
            text = text_at(graph->things[i], key);
    return text;
}

static bool has_type(struct json_object *thing, bool (*wanted)(struct span))
{
    struct json_object *types = json_object_object_get(thing, "@type");
    for (size_t i = 0; i < json_loose_length(types) && i < MOST_VALUES; i++)
        if (wanted(json_loose_text(json_loose_at(types, i))))
            return true;
    return false;
}

static bool is_other_work(struct span type)
{
    static const char *const types[] = { "VideoObject", "Review", "Recipe", "PodcastEpisode", "ImageGallery" };
    return SPAN_IN(type, types);
}

static bool is_listing(struct span type)
{
    static const char *const types[] = { "CollectionPage", "ProfilePage", "SearchResultsPage" };
    return SPAN_IN(type, types);
}

static bool is_web_page(struct span type)
{
    return span_is_fold(type, "WebPage") || span_is_fold(type, "ItemPage");
}

static bool is_site(struct span type)
{
    return span_is_fold(type, "WebSite");
}

static struct span url_of(struct json_object *thing)
{
    const struct span stated[] = { text_at(thing, "url"), text_at(thing, "mainEntityOfPage"),
                                   text_at(json_object_object_get(thing, "mainEntityOfPage"), "@id") };
    for (size_t i = 0; i < COUNT_OF(stated); i++)
        if (stated[i].len)
            return stated[i];
    return span_of(NULL);
}

static const char *identity_of(const struct web_page *page, struct span address)
{
    return url_identity(page->arena, url_clean(page->arena, link_resolve(page->arena, page->base, address)));
}

static enum fitness fitness_of(const struct web_page *page, struct json_object *thing)
{
    if (!has_type(thing, page_facts_is_article_type))
        return has_type(thing, is_other_work) ? OTHER_WORK : has_type(thing, is_web_page) ? WEB_PAGE : UNFIT;
    const char *identity = identity_of(page, url_of(thing));
    if (!identity)
        return ARTICLE;
    const bool is_here = text_equal(identity, identity_of(page, span_of(page->url))) ||
                         text_equal(identity, identity_of(page, web_page_meta(page, "og:url")));
    return is_here ? THIS_ARTICLE : ARTICLE_ELSEWHERE;
}

static void read_lists(const struct graph *graph, struct json_object *thing, struct page_facts *out)
{
    const struct web_page *page = graph->page;
    struct json_object *authors = json_object_object_get(thing, "author");
    for (size_t i = 0; i < json_loose_length(authors) && i < ITEM_AUTHORS_MAX; i++)
        page_facts_add_author(out, text_through(graph, json_loose_at(authors, i), "name"));
    struct json_object *tags = json_object_object_get(thing, "keywords");
    for (size_t i = 0; i < json_loose_length(tags) && i < MOST_VALUES; i++)
        page_facts_add_tags(out, json_loose_text(json_loose_at(tags, i)));

    struct json_object *images =
        json_object_object_get(thing, json_object_object_get(thing, "image") ? "image" : "thumbnailUrl");
    for (size_t i = 0; i < json_loose_length(images) && i < MOST_VALUES; i++) {
        struct json_object *image = json_loose_at(images, i);
        const struct span url = text_through(graph, image, "url");
        picture_consider(page->arena, &out->picture, page->base,
                         (struct picture_offer){ url.len ? url : text_through(graph, image, "contentUrl"), PICTURE_MAIN,
                                                 text_at(image, "width"), text_at(image, "height") });
    }
}

/* Copies the first that is not empty, since the document is freed before the page. */
static void keep(struct arena *arena, struct span *fact, struct span value)
{
    if (!fact->len && value.len)
        *fact = span_of(span_dup(arena, value));
}

static void read_thing(const struct graph *graph, struct json_object *thing, enum fitness fitness,
                       struct page_facts *out)
{
    struct arena *arena = graph->page->arena;
    keep(arena, &out->published, text_at(thing, "datePublished"));
    keep(arena, &out->published, text_at(thing, "dateCreated"));
    keep(arena, &out->modified, text_at(thing, "dateModified"));
    keep(arena, &out->modified, text_at(thing, "uploadDate"));
    /* A video may only be one that the article embeds, and a page's name is its <title>. */
    if (fitness < ARTICLE_ELSEWHERE && web_page_meta(graph->page, "og:title").len)
        return;
    keep(arena, &out->title, text_at(thing, "headline"));
    keep(arena, &out->title, fitness > WEB_PAGE ? text_at(thing, "name") : span_of(NULL));
    keep(arena, &out->summary, text_at(thing, "description"));
    keep(arena, &out->language, text_at(thing, "inLanguage"));
    keep(arena, &out->site_name,
         text_through(graph, json_loose_at(json_object_object_get(thing, "publisher"), 0), "name"));
    read_lists(graph, thing, out);
}

static void read_graph(const struct graph *graph, struct page_facts *out)
{
    struct json_object *best = NULL;
    enum fitness best_fitness = UNFIT;
    struct span elsewhere = span_of(NULL);
    bool has_teasers = false;
    for (size_t i = 0; i < graph->count; i++) {
        struct json_object *thing = graph->things[i];
        const enum fitness fitness = fitness_of(graph->page, thing);
        if (fitness > best_fitness) {
            best = thing;
            best_fitness = fitness;
        }
        if (fitness == ARTICLE_ELSEWHERE) {
            has_teasers |= elsewhere.len && !span_equal(elsewhere, url_of(thing));
            elsewhere = url_of(thing);
        }
        if (has_type(thing, is_listing))
            out->kind = PAGE_LISTING;
        if (has_type(thing, is_site))
            keep(graph->page->arena, &out->site_name, text_at(thing, "name"));
    }
    /* One article under another address is this one, moved or syndicated. Several are other pages' teasers. */
    if (best_fitness == ARTICLE_ELSEWHERE && (has_teasers || out->kind == PAGE_LISTING))
        return;
    if (best_fitness >= ARTICLE_ELSEWHERE)
        out->kind = PAGE_ARTICLE;
    if (best)
        read_thing(graph, best, best_fitness, out);
}

void page_facts_from_json_ld(const struct web_page *page, struct page_facts *out)
{
    struct graph graph = { .page = page };
    read_scripts(&graph);
    read_graph(&graph, out);
    for (size_t i = 0; i < graph.root_count; i++)
        json_object_put(graph.roots[i]);
}
