#include "app/core/category.h"

#include "app/core/buf.h"

/* clang-format off */
static const char *const names[] = {
    "world", "national", "local", "politics", "business", "money", "technology", "science", "health", "environment",
    "sports", "entertainment", "arts", "books", "music", "film", "games", "education", "crime", "travel", "food",
    "style", "home", "family", "religion", "cars", "weather", "media", "opinion", CATEGORY_GENERAL,
};
/* clang-format on */

const struct text_list built_in_categories = { names, COUNT_OF(names) };

enum status category_parse(struct text_list extra, struct span text, const char **out)
{
    const size_t count = COUNT_OF(names) + extra.count;
    char storage[STATUS_CAUSE_SIZE];
    struct buf known = buf_over(storage, sizeof storage);
    for (size_t i = 0; i < count; i++) {
        const char *name = i < COUNT_OF(names) ? names[i] : extra.items[i - COUNT_OF(names)];
        if (span_is_fold(text, name)) {
            *out = name;
            return ST_OK;
        }
        buf_add_text(&known, i ? ", " : "");
        buf_add_text(&known, name);
    }
    return status_fail(ST_INVALID, "category \"%.*s\" is not one of: %.*s",
                       (int)(text.len < CATEGORY_MAX ? text.len : CATEGORY_MAX), text.data, SPAN_ARG(buf_span(&known)));
}

bool category_is_good_name(struct span name)
{
    for (size_t i = 0; i < name.len; i++)
        if (name.data[i] != '-' && (!ascii_is_alnum(name.data[i]) || ascii_lower(name.data[i]) != name.data[i]))
            return false;
    return name.len > 0 && name.len <= CATEGORY_MAX && !span_is(name, "all");
}
