/* embedded.h - files that the build puts in the program: queries, migrations and templates.
 *
 * conf/build/embed.sh writes, for each set, a header that names every file (SQL_POLL_DUE, TEMPLATE_CARD_HTML) as
 * a pointer to one of these. */
#ifndef TIDINGS_CORE_EMBEDDED_H
#define TIDINGS_CORE_EMBEDDED_H

#include <stddef.h>

struct embedded {
    const char *name; /* the file's name, without its folder */
    const char *text; /* ends in a NUL */
    size_t size;
    size_t index; /* its place in its set, from 0 */
};

#endif
