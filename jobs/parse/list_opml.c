#include "app/core/scan.h"
#include "jobs/parse/html_entity.h"
#include "jobs/parse/list_formats.h"
#include "jobs/parse/xml.h"

/* What the folders around an outline say of it. */
struct folder {
    struct region region; /* empty if they name none */
    const char *category;
};

struct reading {
    struct list_build *build;
    struct folder folders[XML_DEPTH_MAX + 1];
};

/* "IT", "TV" and "AI" are country codes, but hardly as folders: there only a name counts, or a well-known code. */
static void read_folder(const struct list_build *build, struct span name, struct folder *folder)
{
    static const char *const codes[] = { "US", "UK", "GB", "EU" };
    const char *category = list_build_category(build, name);
    struct region region;
    if (category)
        folder->category = category;
    else if ((name.len > 2 || SPAN_IN(name, codes)) && region_parse_name(name, &region) == ST_OK)
        folder->region = region;
}

static struct span feed_address(const struct xml_element *outline)
{
    const struct span address = xml_value(outline, "xmlUrl");
    const struct span type = xml_value(outline, "type");
    return address.len || !(span_is_fold(type, "rss") || span_is_fold(type, "atom")) ? address
                                                                                     : xml_value(outline, "url");
}

static bool on_open(void *context, const struct xml_element *element)
{
    struct reading *reading = context;
    struct list_build *build = reading->build;
    struct folder *folder = &reading->folders[element->depth];
    *folder = element->depth ? folder[-1] : (struct folder){ 0 };
    if (!span_is_fold(element->name, "outline"))
        return true;

    const struct span title = xml_value(element, "title");
    const struct span name = title.len ? title : xml_value(element, "text");
    const struct span address = feed_address(element);
    if (!address.len) {
        read_folder(build, name, folder);
        return true;
    }
    /* OPML's own `category` is a list of paths: "/News/Science,/Daily". */
    const char *category = NULL;
    for (struct span rest = xml_value(element, "category"); rest.len && !category;)
        category = list_build_category(build, span_trim(span_cut(&rest, ",/")));
    const struct span region = xml_value(element, "region");
    const struct span publisher = xml_value(element, "publisher");
    const bool is_untitled = !title.len && span_equal(name, publisher); /* OPML requires some text */
    const struct list_row row = {
        .line = element->line,
        .values = {
            [COLUMN_FEED_URL] = address,
            [COLUMN_SITE_URL] = xml_value(element, "htmlUrl"),
            [COLUMN_TITLE] = is_untitled ? span_of(NULL) : html_entity_decode(&build->scratch, name),
            [COLUMN_PUBLISHER] = publisher,
            [COLUMN_REGION] = region.len ? region : span_of(folder->region.code),
            [COLUMN_CATEGORY] = span_of(category ? category : folder->category),
            [COLUMN_TIER] = xml_value(element, "tier"),
            [COLUMN_TIMEZONE] = xml_value(element, "timezone"),
            [COLUMN_KIND] = xml_value(element, "sourceKind"),
            [COLUMN_OPTIONS] = xml_value(element, "sourceOptions"),
        },
    };
    list_build_add(build, &row);
    return build->status == ST_OK;
}

bool list_opml_read(struct list_build *build, struct span text)
{
    static const char *const roots[] = { "opml" };
    static const struct xml_outline outline = { .roots = { roots, COUNT_OF(roots) } };
    const struct xml_root root = xml_repair_find_root(text, &outline);
    if (!root.is_known)
        return false;
    struct reading reading = { .build = build };
    const enum status st = xml_read(text, root, &outline, &(struct xml_reader){ .context = &reading, .open = on_open });
    if (build->status == ST_OK)
        build->status = st;
    return true;
}
