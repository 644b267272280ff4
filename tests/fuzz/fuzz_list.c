#include "jobs/parse/feed_list.h"
#include "tests/fuzz/fuzz.h"

static void fuzz(struct arena *arena, struct span input)
{
    struct feed_list list;
    const enum status st = feed_list_parse(arena, input, (struct text_list){ 0 }, &list);
    assert(st == ST_OK ? list.count > 0
                       : st == ST_INVALID && !span_starts(span_of(status_cause(st)), "XML that is damaged"));
    for (size_t i = 0; i < list.count; i++) {
        assert(list.entries[i].feed_url && list.entries[i].line > 0);
        check_address(list.entries[i].feed_url);
        check_address(list.entries[i].site_url);
        check_line(list.entries[i].title);
    }
    for (size_t i = 0; i < list.problems.count; i++)
        check_line(list.problems.items[i]);
}
