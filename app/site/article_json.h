/* article_json.h - an article in the API. It is the hottest output, so it is written straight to the buffer. */
#ifndef TIDINGS_SITE_ARTICLE_JSON_H
#define TIDINGS_SITE_ARTICLE_JSON_H

#include "app/core/settings.h"
#include "app/store/article.h"

void article_json_add(struct buf *out, const struct settings *settings, const struct article *article);
void article_json_add_list(struct buf *out, const struct settings *settings, const struct article *items, size_t count);

/* Without the braces, for a reply that has more to say of it. */
void article_json_add_members(struct buf *out, const struct settings *settings, const struct article *article);

#endif
