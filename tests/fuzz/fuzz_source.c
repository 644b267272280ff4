#include "jobs/fetch/harvest.h"
#include "jobs/parse/feed_recipe.h"
#include "tests/fuzz/fuzz.h"

static void read_as(struct arena *arena, struct recipe recipe, const struct fetch_reply *reply)
{
    const struct source_spec source = { .url = reply->url, .recipe = recipe };
    struct harvest harvest;
    if (feed_recipe_check(&recipe) != ST_OK ||
        harvest_read(arena, &(struct fetch_settings){ .max_items = 20 }, &source, NULL, reply, &harvest) != ST_OK)
        return;
    for (size_t i = 0; i < harvest.feed.count; i++) {
        check_line(harvest.feed.items[i].title);
        check_address(harvest.feed.items[i].url);
    }
    for (size_t i = 0; i < harvest.links.count; i++)
        check_address(harvest.links.items[i].url);
    check_address(harvest.next_page.url);
    check_address(harvest.feed.hub);
    assert(utf8_is_valid(span_of(harvest.feed.self)));
}

/* A line with a field path, a line with a Link header, and a body. */
static void fuzz(struct arena *arena, struct span input)
{
    const char *path = span_dup(arena, span_cut(&input, "\n"));
    const char *links = span_dup(arena, span_cut(&input, "\n"));
    const struct fetch_reply reply = { .url = "https://example.org/api?p=2", .links = links, .body = input };
    read_as(arena, (struct recipe){ .kind = SOURCE_FEED }, &reply);
    read_as(arena, (struct recipe){ SOURCE_JSON, { [RECIPE_PRESET] = "wordpress" } }, &reply);
    read_as(arena, (struct recipe){ SOURCE_JSON, { [RECIPE_LINK] = path, [RECIPE_TAGS] = path } }, &reply);
    read_as(arena, (struct recipe){ SOURCE_JSON, { [RECIPE_NEXT] = path, [RECIPE_PAGE_PARAM] = "p" } }, &reply);
}
