/* Open Graph and the other <meta> vocabularies, and microdata. JSON-LD is in page_json_ld.c. */
#include "jobs/parse/page_facts.h"

#include "app/core/scan.h"

enum { MOST_PROPERTIES = 200, LONGEST_TAG_LIST = 4096 };

/* clang-format off */
/* Each from the most trusted. */
static const char *const title_names[] = { "og:title", "twitter:title", "dc.title", "dcterms.title", "citation_title" };
static const char *const summary_names[] = { "og:description", "twitter:description", "description", "dc.description" };
static const char *const published_names[] = {
    "article:published_time", "og:article:published_time", "og:published_time", "article:published", "datePublished",
    "parsely-pub-date", "sailthru.date", "cXenseParse:recs:publishtime", "pubdate", "og:pubdate", "publishdate",
    "publish-date", "publish_date", "published_time", "publication_date", "article.published", "dc.date.issued",
    "dcterms.issued", "dcterms.created", "dc.date", "dcterms.date", "citation_publication_date", "date",
};
static const char *const modified_names[] = { "article:modified_time", "og:updated_time", "dcterms.modified" };
static const char *const picture_names[] = {
    "og:image", "og:image:url", "og:image:secure_url", "twitter:image", "twitter:image:src", "thumbnail",
};
static const char *const author_names[] = { "author", "article:author", "parsely-author", "dc.creator", "byl" };
static const char *const tag_names[] = { "article:tag", "news_keywords", "keywords" };
/* clang-format on */

bool page_facts_is_article_type(struct span type)
{
    return span_ends_fold(type, "Article") || span_ends_fold(type, "Posting") || span_ends_fold(type, "Report");
}

void page_facts_add_author(struct page_facts *facts, struct span author)
{
    if (author.len && !span_find(author, "://") && author.data[0] != '/' && author.data[0] != '@')
        item_draft_add_author(&facts->lists, author);
}

void page_facts_add_tags(struct page_facts *facts, struct span list)
{
    for (list = scan_head(list, LONGEST_TAG_LIST); list.len;)
        item_draft_add_tag(&facts->lists, span_cut(&list, ","));
}

static struct span first_meta(const struct web_page *page, const char *const *names, size_t count, bool is_date)
{
    for (size_t i = 0; i < count; i++) {
        const struct span content = web_page_meta(page, names[i]);
        if (is_date ? date_parse(content, page->hints) != TIME_NONE : content.len > 0)
            return content;
    }
    return span_of(NULL);
}

static void offer_picture(const struct web_page *page, struct page_facts *facts, struct span url)
{
    picture_consider(page->arena, &facts->picture, page->base,
                     (struct picture_offer){ .url = url, .role = PICTURE_MAIN });
}

/* Passes on every <meta> of the first of `names` that raises *found. */
static void add_all(const struct web_page *page, const char *const *names, size_t count, struct page_facts *facts,
                    void (*add)(struct page_facts *, struct span), const size_t *found)
{
    for (size_t i = 0; i < count && !*found; i++)
        for (size_t j = 0; j < page->meta_count; j++)
            if (span_is_fold(page->metas[j].name, names[i]))
                add(facts, page->metas[j].content);
}

void page_facts_from_metas(const struct web_page *page, struct page_facts *out)
{
    const struct span type = web_page_meta(page, "og:type");
    out->kind = span_ends_fold(type, "article") ? PAGE_ARTICLE
                : span_is_fold(type, "profile") ? PAGE_LISTING
                                                : PAGE_UNSAID;
    out->title = first_meta(page, title_names, COUNT_OF(title_names), false);
    out->summary = first_meta(page, summary_names, COUNT_OF(summary_names), false);
    out->published = first_meta(page, published_names, COUNT_OF(published_names), true);
    out->modified = first_meta(page, modified_names, COUNT_OF(modified_names), true);
    out->url = web_page_meta(page, "og:url");
    out->site_name = span_of(page->site_name);
    for (size_t i = 0; i < COUNT_OF(picture_names); i++)
        for (size_t j = 0; j < page->meta_count && !out->picture.url; j++)
            if (span_is_fold(page->metas[j].name, picture_names[i]))
                offer_picture(page, out, page->metas[j].content);
    add_all(page, author_names, COUNT_OF(author_names), out, page_facts_add_author, &out->lists.author_count);
    add_all(page, tag_names, COUNT_OF(tag_names), out, page_facts_add_tags, &out->lists.tag_count);

    const char *const media[][2] = { { "og:audio", "og:audio:type" }, { "og:video", "og:video:type" } };
    for (size_t i = 0; i < COUNT_OF(media); i++)
        item_draft_attach(&out->lists, page->base, (struct picture_offer){ .url = web_page_meta(page, media[i][0]) },
                          web_page_meta(page, media[i][1]));
}

static bool has_property(const struct html_node *node, const char *name)
{
    return scan_has_word(html_value(node, "itemprop"), span_of(name));
}

/* For a thing with properties of its own, such as a Person, the value of `inner`. */
static struct span value_of(const struct web_page *page, node_id id, const char *inner)
{
    const struct html_node *nodes = page->tree.nodes;
    for (node_id at = id + 1; inner && at < nodes[id].end && at - id < MOST_PROPERTIES; at++) {
        if (has_property(&nodes[at], inner)) {
            id = at;
            break;
        }
    }
    const char *attribute = html_attribute(&nodes[id], "content") ? "content"
                            : nodes[id].tag == GUMBO_TAG_LINK     ? "href"
                            : nodes[id].tag == GUMBO_TAG_IMG      ? "src"
                                                                  : "datetime";
    const struct span value = html_value(&nodes[id], attribute);
    return value.len ? value : span_of(html_tree_text(page->arena, &page->tree, id, ITEM_SUMMARY_MAX));
}

static void read_property(const struct web_page *page, node_id id, struct page_facts *out)
{
    const struct html_node *node = &page->tree.nodes[id];
    if (has_property(node, "headline") && !out->title.len)
        out->title = value_of(page, id, NULL);
    if (has_property(node, "description") && !out->summary.len)
        out->summary = value_of(page, id, NULL);
    if ((has_property(node, "datePublished") || has_property(node, "dateCreated")) && !out->published.len)
        out->published = value_of(page, id, NULL);
    if (has_property(node, "dateModified") && !out->modified.len)
        out->modified = value_of(page, id, NULL);
    if (has_property(node, "author"))
        page_facts_add_author(out, value_of(page, id, "name"));
    if (has_property(node, "keywords"))
        page_facts_add_tags(out, value_of(page, id, NULL));
    if ((has_property(node, "image") || has_property(node, "thumbnailUrl")) && !out->picture.url) {
        const struct span url = value_of(page, id, "url");
        if (span_find(url, "/") ? !span_find(url, " ") : picture_has_extension(url)) /* else it is a caption */
            offer_picture(page, out, url);
    }
}

/* The article's own element: the one around the main heading, or the only one. 0 if there is none, or only teasers. */
static node_id find_scope(const struct web_page *page, size_t *articles)
{
    node_id last = 0;
    for (node_id id = 1; id < page->tree.count; id++) {
        const struct html_node *node = &page->tree.nodes[id];
        if (node->tag == GUMBO_TAG_H1 && last && id < page->tree.nodes[last].end &&
            !(page->zones[id + (node->end > id + 1)] & ZONE_LINK))
            return last;
        if (!(page->zones[id] & ZONE_NOT_CONTENT) && page_facts_is_article_type(html_value(node, "itemtype"))) {
            ++*articles;
            last = id;
        }
    }
    return *articles == 1 ? last : 0;
}

void page_facts_from_microdata(const struct web_page *page, struct page_facts *out)
{
    size_t articles = 0;
    const node_id scope = find_scope(page, &articles);
    if (articles && !scope)
        return;
    out->kind = scope ? PAGE_ARTICLE : PAGE_UNSAID;
    /* With no scope, properties often lie loose in the head, or in a WebPage that is the whole document. */
    size_t properties = 0;
    for (node_id id = scope + 1; id < page->tree.nodes[scope].end && properties < MOST_PROPERTIES;) {
        const struct html_node *node = &page->tree.nodes[id];
        if (html_attribute(node, "itemprop")) {
            properties++;
            read_property(page, id, out);
        }
        const bool is_other_thing =
            html_attribute(node, "itemscope") && node->tag != GUMBO_TAG_HTML && node->tag != GUMBO_TAG_BODY;
        id = is_other_thing ? node->end : id + 1;
    }
}
