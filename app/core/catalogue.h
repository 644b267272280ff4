/* catalogue.h - the strings of pages and mails in one language, from the files app/site/strings/PART.LANGUAGE.txt.
 *
 * A file has lines of `key = text`, and comments from "#". Text is plain, and "%s" in it stands for a value. A count
 * has a key for each plural form that the language needs: KEY_one, KEY_few, KEY_other. */
#ifndef TIDINGS_CORE_CATALOGUE_H
#define TIDINGS_CORE_CATALOGUE_H

#include "app/core/buf.h"
#include "app/core/settings.h"

/* Start with its language, and its fallback if it has one. */
struct catalogue {
    const char *language;
    const struct catalogue *fallback;
    struct {
        struct span key;
        const char *text;
    } entries[1024];
    size_t count;
};

/* English comes first. */
extern const struct text_list catalogue_languages;

/* By a tag such as "cs-CZ". NULL if we do not speak it. It lasts as the process does; only the main thread may ask. */
const struct catalogue *catalogue_for(struct span tag);

/* That of site.language, or else English. */
const struct catalogue *catalogue_for_site(const struct settings *settings);

/* NULL if neither it nor its fallback has the key. */
const char *catalogue_find(const struct catalogue *catalogue, struct span key);

/* These give the key itself for one that is missing. */
const char *catalogue_text(const struct catalogue *catalogue, const char *key);
const char *catalogue_fill(struct arena *arena, const struct catalogue *catalogue, const char *key, const char *value);
const char *catalogue_count(struct arena *arena, const struct catalogue *catalogue, const char *key, int64_t count);

#endif
