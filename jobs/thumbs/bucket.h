/* bucket.h - the S3 half of shelf.h. The operator chose the address, so it does not pass the guard. */
#ifndef TIDINGS_THUMBS_BUCKET_H
#define TIDINGS_THUMBS_BUCKET_H

#include "app/core/settings.h"

struct bucket;

/* `settings` must outlive it. */
enum status bucket_open(const struct settings *settings, struct bucket **out);
void bucket_close(struct bucket *bucket);

/* A key holds nothing that would need percent-encoding. The object is a JPEG file that never changes. */
enum status bucket_put(struct bucket *bucket, struct arena *arena, const char *key, struct span bytes);
enum status bucket_delete(struct bucket *bucket, struct arena *arena, const char *key);

#endif
