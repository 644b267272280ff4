/* A template and, after a NUL, a stranger's text. If the template is accepted, the text must add no markup to it. */
#include "app/http/template_parse.h"
#include "tests/fuzz/fuzz.h"

static size_t count_markup(struct span page)
{
    size_t count = 0;
    for (size_t i = 0; i < page.len; i++)
        count += page.data[i] == '<' || page.data[i] == '>' || page.data[i] == '"';
    return count;
}

static bool fill(struct buf *out, const struct parsed_template *parsed, const char *text)
{
    const char *url = arena_printf(out->arena, "https://example.org/%s", text);
    return template_fill(out, parsed,
                         SLOTS(slot_text("a", text), slot_text_as_html("b", text), slot_flag("y", true),
                               slot_flag("n", false), slot_url("u", slot_url("u", url).present ? url : "/"))) == ST_OK;
}

static void fuzz(struct arena *arena, struct span input)
{
    const char *whole = span_dup(arena, input);
    const struct span source = span_of(whole);
    const char *text = source.len + 1 < input.len && whole[source.len + 1] ? whole + source.len + 1 : "<\">";
    struct parsed_template parsed;
    struct buf harmless = buf_in(arena);
    struct buf page = buf_in(arena);
    if (template_parse(arena, "fuzz", source, &parsed) != ST_OK || !fill(&harmless, &parsed, "x") ||
        !fill(&page, &parsed, text))
        return;
    assert(count_markup(buf_span(&page)) == count_markup(buf_span(&harmless)));
    assert(!utf8_is_valid(source) || utf8_is_valid(buf_span(&page)));
}
