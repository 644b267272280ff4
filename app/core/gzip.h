/* gzip.h - compressing and expanding whole documents in memory. */
#ifndef TIDINGS_CORE_GZIP_H
#define TIDINGS_CORE_GZIP_H

#include "app/core/text.h"

bool gzip_is_compressed(struct span bytes);

/* The same input always gives the same bytes. */
enum status gzip_compress(struct arena *arena, struct span plain, struct span *out);

/* ST_TOO_LARGE if it would expand past `limit`; ST_INVALID if it is damaged. */
enum status gzip_expand(struct arena *arena, struct span compressed, size_t limit, struct span *out);

#endif
