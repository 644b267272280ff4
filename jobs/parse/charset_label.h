/* charset_label.h - what a document's encoding is said to be, or seems to be, as a name for iconv.
 *
 * A label stands for the superset that browsers use in its place. Each function gives NULL when it finds no legacy
 * encoding: no label, an unknown one, or one for Unicode, which the bytes show for themselves. */
#ifndef TIDINGS_PARSE_CHARSET_LABEL_H
#define TIDINGS_PARSE_CHARSET_LABEL_H

#include "app/core/text.h"

#define CHARSET_WESTERN "CP1252"

const char *charset_label_of_header(const char *content_type);

/* From the XML declaration, or else from an HTML <meta>. */
const char *charset_label_of_document(struct span bytes);

/* From the frequencies of its bytes. */
const char *charset_label_guess(struct span bytes);

#endif
