/* parse_rate ROUNDS FILE... - parses the feeds in memory that many times; prints a round's CPU seconds and items. */
#include <stdio.h>
#include <time.h>

#include "app/core/file.h"
#include "jobs/parse/feed.h"

#define LARGEST_FILE (64 * MIB)

static size_t count_items(struct arena *arena, struct span body)
{
    const struct feed_input input = { .body = body, .url = "https://feeds.example.org/feed", .max_items = SIZE_MAX };
    struct feed feed;
    arena_reset(arena);
    return feed_parse(arena, &input, &feed) == ST_OK ? feed.count : 0;
}

int main(int argc, char **argv)
{
    int64_t rounds = 0;
    if (argc < 3 || !span_to_int(span_of(argv[1]), 1, INT32_MAX, &rounds)) {
        fputs("usage: parse_rate ROUNDS FILE...\n", stderr);
        return 2;
    }
    const size_t count = (size_t)argc - 2;
    struct arena files = arena_make(SIZE_MAX);
    struct arena work = arena_make(feed_arena_limit(LARGEST_FILE));
    struct span *bodies = arena_alloc_array(&files, count, sizeof *bodies);
    enum status st = arena_status(&files);
    for (size_t i = 0; i < count && st == ST_OK; i++)
        st = file_read(&files, argv[i + 2], LARGEST_FILE, &bodies[i]);

    if (st == ST_OK) {
        size_t items = 0;
        const clock_t start = clock();
        for (int64_t round = 0; round < rounds; round++) {
            items = 0;
            for (size_t i = 0; i < count; i++)
                items += count_items(&work, bodies[i]);
        }
        printf("%f %zu\n", (double)(clock() - start) / CLOCKS_PER_SEC / (double)rounds, items);
    } else {
        fprintf(stderr, "parse_rate: %s\n", status_cause(st));
    }
    arena_free(&work);
    arena_free(&files);
    return st != ST_OK;
}
