#include "jobs/thumbs/image_header.h"
#include "tests/fuzz/fuzz.h"

static void check_inside(struct span part, struct span whole)
{
    assert(!part.len || (part.data >= whole.data && part.data + part.len <= whole.data + whole.len));
}

static void fuzz(struct arena *arena, struct span input)
{
    (void)arena;
    struct image_header header;
    if (image_header_read(input, &header) != ST_OK)
        return;
    assert(header.width && header.height && header.orientation >= 1 && header.orientation <= 8);
    check_inside(header.still, input);
    check_inside(header.profile, input);
}
