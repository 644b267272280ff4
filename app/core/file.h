/* file.h - reading whole files, and text as people save it. */
#ifndef TIDINGS_CORE_FILE_H
#define TIDINGS_CORE_FILE_H

#include "app/core/buf.h"

/* Reads `path` ("-" is standard input) into the arena, with a NUL after it. The cause of a failure names the file:
 * ST_NOT_FOUND, ST_DENIED, ST_TOO_LARGE past `limit` bytes. */
enum status file_read(struct arena *arena, const char *path, size_t limit, struct span *out);

/* Appends everything from the descriptor's position to its end. */
enum status file_read_rest(int fd, struct buf *out);

/* Writes all of `bytes`, however many calls that takes. */
enum status file_write_all(int fd, struct span bytes);

/* Turns what Notepad, Excel or an editor saved into UTF-8 with "\n" line ends and no byte-order mark. It knows UTF-8
 * and UTF-16, with or without a mark, and reads any other byte as Windows-1252. ST_INVALID if it is not text. */
enum status file_decode_text(struct arena *arena, struct span bytes, struct span *out);

#endif
