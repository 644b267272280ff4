/* html_text.h - from a publisher's markup to one line of plain text. */
#ifndef TIDINGS_PARSE_HTML_TEXT_H
#define TIDINGS_PARSE_HTML_TEXT_H

#include <gumbo.h>

#include "app/core/text.h"

enum text_kind {
    TEXT_PLAIN,  /* every character stands for itself */
    TEXT_HTML,   /* tags are dropped and references decoded */
    TEXT_UNSURE, /* HTML if it holds an unmistakable tag, else text with references: "The <dialog> element &amp; you" */
};

/* The words that a reader would see, as utf8_line() gives them; NULL if there are none. Reading stops soon after
 * `max_chars`. Captions count only when there is nothing else. */
const char *html_text_line(struct arena *arena, struct span text, enum text_kind kind, size_t max_chars);

/* Whether a word may run on through such an element. */
bool html_text_is_inline(GumboTag tag);

/* `html`, unless all of it was escaped once too often ("&lt;p&gt;"): then with that undone. */
struct span html_text_unwrap(struct arena *arena, struct span html);

#endif
