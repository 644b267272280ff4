/* list_formats.h - the readers of each kind of list. False means that the file is of another kind, and nothing was
 * added. A failure is left in build->status. */
#ifndef TIDINGS_PARSE_LIST_FORMATS_H
#define TIDINGS_PARSE_LIST_FORMATS_H

#include "jobs/parse/list_build.h"

/* `text` is as charset_decode() gives it. */
bool list_opml_read(struct list_build *build, struct span text);

/* For these it is as file_decode_text() gives it. */
bool list_table_read(struct list_build *build, struct span text);
void list_plain_read(struct list_build *build, struct span text);

#endif
