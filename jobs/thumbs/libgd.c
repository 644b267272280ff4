#include "jobs/thumbs/libgd.h"

#include <dlfcn.h>
#include <string.h>

#define LIBGD_ENTRY(name) { "gd" #name, &gd.name },

struct libgd gd;

enum status libgd_load(void)
{
    static const struct {
        const char *name;
        void *pointer;
    } entries[] = { LIBGD_FUNCTIONS(LIBGD_ENTRY) };
    static bool loaded;
    if (loaded)
        return ST_OK;
    void *library = dlopen("libgd.so.3", RTLD_LAZY);
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        void *function = library ? dlsym(library, entries[i].name) : NULL;
        if (!function)
            return status_fail(ST_UNAVAILABLE, "libgd cannot be loaded: %s", dlerror());
        memcpy(entries[i].pointer, &function, sizeof function);
    }
    loaded = true;
    return ST_OK;
}
