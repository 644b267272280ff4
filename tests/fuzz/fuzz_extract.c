#include "jobs/parse/extract.h"
#include "tests/fuzz/fuzz.h"

static void fuzz(struct arena *arena, struct span input)
{
    struct extracted page;
    const enum status st =
        extract_article(arena, &(struct page_input){ .body = input, .url = "https://example.org/a/b" }, &page);
    assert(st == ST_OK || st == ST_INVALID || st == ST_TOO_LARGE);
    if (st != ST_OK)
        return;
    check_line(page.item.title);
    check_line(page.item.summary);
    check_line(page.item.author);
    check_line(page.site_name);
    check_address(page.item.image);
    check_address(page.item.url);
    assert(span_find(url_split(span_of(page.item.url)).host, "example.org"));
    assert(page.item.title || !page.is_article);
}
