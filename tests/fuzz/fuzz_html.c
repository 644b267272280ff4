#include "jobs/parse/html_text.h"
#include "jobs/parse/picture.h"
#include "tests/fuzz/fuzz.h"

static void fuzz(struct arena *arena, struct span input)
{
    check_line(html_text_line(arena, html_text_unwrap(arena, input), TEXT_HTML, 400));
    check_line(html_text_line(arena, input, TEXT_UNSURE, 20));
    struct picture picture = { 0 };
    picture_consider_html(arena, &picture, "https://example.org/", input);
    assert(!picture.url || url_is_web(picture.url));
}
