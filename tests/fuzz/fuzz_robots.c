/* The first line is a path, and the rest a robots.txt. */
#include "jobs/parse/robots.h"
#include "tests/fuzz/fuzz.h"

static void fuzz(struct arena *arena, struct span input)
{
    const struct span path = span_cut(&input, "\n");
    struct robots robots;
    assert(robots_parse(arena, input, "Tidings", &robots) == ST_OK);
    const char *packed = robots_pack(arena, &robots);
    for (const char *c = packed; *c; c++)
        assert(*c == '\n' || (*c > ' ' && *c < 0x7F));
    const struct robots again = robots_unpack(packed);
    assert(again.crawl_delay == robots.crawl_delay && robots.crawl_delay <= ROBOTS_DELAY_MAX);
    assert(robots_allows(&again, path) == robots_allows(&robots, path));
}
