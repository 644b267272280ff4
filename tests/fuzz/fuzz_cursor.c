/* Any text as each kind of cursor; and, since few texts pass a checksum, any numbers there and back. */
#include "app/site/cursor.h"
#include "app/site/story_cursor.h"
#include "tests/fuzz/fuzz.h"

static void read_as_text(struct arena *arena, const char *text)
{
    const struct view view = view_named("GB:sports");
    struct position position;
    if (cursor_read(view, text, &position) == ST_OK)
        assert(text_equal(cursor_make(view, position).text, text));
    story_cursor_read(text, &(struct story_query){ .view = view });
    cursor_unpack(arena, "scope", text, &(struct int_list){ 0 });
}

static void pack_and_unpack(struct arena *arena, struct span input)
{
    int64_t numbers[400];
    const size_t count = input.len < sizeof numbers ? input.len / sizeof *numbers : COUNT_OF(numbers);
    if (!count)
        return;
    memcpy(numbers, input.data, count * sizeof *numbers);
    const char *text = cursor_pack(arena, "scope", (struct int_list){ numbers, count });
    struct int_list read;
    assert(cursor_unpack(arena, "scope", text, &read) == ST_OK);
    assert(read.count == count && memcmp(read.items, numbers, count * sizeof *numbers) == 0);
}

static void fuzz(struct arena *arena, struct span input)
{
    read_as_text(arena, span_dup(arena, input));
    pack_and_unpack(arena, input);
}
