#include "jobs/parse/discover.h"
#include "tests/fuzz/fuzz.h"

static void fuzz(struct arena *arena, struct span input)
{
    struct discovery found;
    assert(discover_feeds(arena, &(struct feed_input){ .body = input, .url = "https://example.org/" }, &found) ==
           ST_OK);
    check_line(found.site_name);
    for (size_t i = 0; i < found.feeds.count; i++)
        check_address(found.feeds.items[i]);
    discover_is_bot_check(input);
}
