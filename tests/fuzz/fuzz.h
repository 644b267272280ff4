/* fuzz.h - libFuzzer's entry point, and the promises that the parsers' results must keep.
 *
 * A target defines fuzz(), and aborts when a promise is broken. Make each find a unit test. */
#ifndef TIDINGS_TESTS_FUZZ_H
#define TIDINGS_TESTS_FUZZ_H

#undef NDEBUG
#include <assert.h>

#include "app/core/url.h"
#include "app/core/utf8.h"
#include "jobs/parse/feed.h"

static void fuzz(struct arena *arena, struct span input);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = arena_make(feed_arena_limit(size));
    fuzz(&arena, (struct span){ (const char *)data, size });
    arena_free(&arena);
    return 0;
}

/* Absent, or one trimmed line of well-formed UTF-8. */
static inline void check_line(const char *text)
{
    const struct span line = span_of(text);
    assert(!text || (line.len && utf8_is_valid(line) && span_trim(line).len == line.len));
    for (size_t i = 0; i < line.len; i++)
        assert((unsigned char)line.data[i] >= ' ');
}

/* Absent, or an http(s) address that is fit for a header. */
static inline void check_address(const char *url)
{
    assert(!url || url_is_web(url));
    for (; url && *url; url++)
        assert(*url > ' ' && *url < 0x7F);
}

#endif
