/* The first five lines are the selectors, and the rest a page. */
#include "jobs/parse/page_links.h"
#include "tests/fuzz/fuzz.h"

static void fuzz(struct arena *arena, struct span input)
{
    const char *lines[5];
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        lines[i] = span_dup(arena, span_cut(&input, "\n"));
    const struct page_selectors selectors = { lines[0], lines[1], lines[2], lines[3], lines[4] };
    struct page_links links;
    const enum status st =
        page_links(arena, &(struct page_input){ .body = input, .url = "https://example.org/" }, &selectors, &links);
    assert(st == ST_OK || st == ST_INVALID || st == ST_TOO_LARGE);
    if (st != ST_OK)
        return;
    assert(page_selectors_check(&selectors) == ST_OK);
    assert(links.count || links.problem);
    check_line(links.problem);
    for (size_t i = 0; i < links.count; i++) {
        assert(links.items[i].url && links.items[i].link);
        check_address(links.items[i].url);
        check_address(links.items[i].image);
        check_line(links.items[i].title);
    }
}
