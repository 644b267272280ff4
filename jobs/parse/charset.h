/* charset.h - from the bytes that a server sent to UTF-8, whatever it says they are. */
#ifndef TIDINGS_PARSE_CHARSET_H
#define TIDINGS_PARSE_CHARSET_H

#include "app/core/text.h"

/* Gives well-formed UTF-8 with no byte-order mark: part of `bytes` itself where that will do, else in the arena.
 *
 * The bytes outrank the labels: a byte-order mark or well-formed UTF-8 settles it. Otherwise the charset of
 * `content_type` (which may be NULL) is tried, then that of the XML declaration or HTML <meta>, then a statistical
 * guess, then Windows-1252. UTF-8 mixed with a legacy encoding is read piece by piece. Fails only for memory. */
enum status charset_decode(struct arena *arena, struct span bytes, const char *content_type, struct span *out);

#endif
