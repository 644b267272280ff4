/* The body of the article webhook. */
#include "app/core/posting.h"
#include "tests/fuzz/fuzz.h"

static void fuzz(struct arena *arena, struct span input)
{
    struct posting_list postings;
    if (postings_read(arena, (struct span){ span_dup(arena, input), input.len }, &postings) != ST_OK)
        return;
    assert(postings.count <= POSTINGS_MAX);
    for (const struct posting *it = postings.items; it < postings.items + postings.count; it++) {
        assert(it->url && (it->retracted || it->title));
        check_address(it->url);
        check_address(it->image);
    }
}
