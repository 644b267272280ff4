#include <sys/mman.h>
#include <unistd.h>

#include "app/core/file.h"
#include "app/core/settings.h"
#include "tests/fuzz/fuzz.h"

static void fuzz(struct arena *arena, struct span input)
{
    const int file = memfd_create("settings", 0);
    assert(file >= 0 && file_write_all(file, input) == ST_OK);
    struct settings settings;
    const enum status st = settings_load(arena, arena_printf(arena, "/proc/self/fd/%d", file), &settings);
    close(file);
    assert(st == ST_OK || st == ST_INVALID || st == ST_TOO_LARGE);
    struct buf described = buf_in(arena);
    if (st == ST_OK)
        settings_describe(&settings, &described);
    assert(utf8_is_valid(buf_span(&described)));
}
