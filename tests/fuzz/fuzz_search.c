/* What a reader types into the search box. No text is an error. */
#include "app/core/search_query.h"
#include "tests/fuzz/fuzz.h"

/* Its quotes and brackets close. */
static void check_tsquery(const char *query)
{
    int depth = 0;
    bool quoted = false;
    assert(utf8_is_valid(span_of(query)));
    for (; query && *query; query++) {
        if (*query == '\\')
            assert(quoted && *++query);
        else if (*query == '\'')
            quoted = !quoted;
        else if (!quoted)
            depth += (*query == '(') - (*query == ')');
        assert(depth >= 0);
    }
    assert(!quoted && !depth);
}

static void fuzz(struct arena *arena, struct span input)
{
    const struct search_terms terms = { .typed = span_dup(arena, input), .region = "GB" };
    struct search_query query;
    if (!utf8_is_valid(input)) /* query_text() has refused it */
        return;
    assert(search_query_make(arena, &terms, &query) == ST_OK);
    check_tsquery(query.candidates);
    check_tsquery(query.matches);
    check_tsquery(query.scoring);
    check_tsquery(query.nearness);
}
