#include "jobs/parse/link.h"
#include "tests/fuzz/fuzz.h"

static void fuzz(struct arena *arena, struct span input)
{
    const char *url = link_unwrap(arena, link_resolve(arena, "https://example.org/a/b?c", input));
    assert(!url || url_is_web(url));
    const char *normal = url_normalize(arena, url);
    check_address(normal);
    assert(text_equal(url_normalize(arena, normal), normal));
    const char *clean = url_clean(arena, url);
    check_address(clean);
    assert(!clean || url_identity(arena, clean));
}
