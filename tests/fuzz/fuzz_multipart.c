/* A Content-Type and, from the next line on, a form's body. */
#include "app/http/form.h"
#include "tests/fuzz/fuzz.h"

static void fuzz(struct arena *arena, struct span input)
{
    const char *content_type = span_dup(arena, span_cut(&input, "\n"));
    struct form form;
    if (form_read(arena, content_type, input, &form) != ST_OK)
        return;
    assert(form.count <= FORM_ENTRIES_MAX);
    size_t total = 0;
    for (const struct form_entry *entry = form.entries; entry < form.entries + form.count; entry++) {
        const char *name = span_dup(arena, entry->name);
        assert(span_dup(arena, entry->value)); /* reads every byte */
        assert(strlen(name) < entry->name.len || !entry->value.len || form_get(form, name).data);
        total += entry->name.len + entry->value.len;
    }
    assert(total <= input.len);
}
