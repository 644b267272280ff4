#include "app/core/catalogue.h"

#include <inttypes.h>

#include "app/core/crypto.h"
#include "app/core/log.h"
#include "phrases.h"

static size_t place_of(const struct catalogue *catalogue, struct span key)
{
    size_t at = hash_quick(key, 0) % COUNT_OF(catalogue->entries);
    while (catalogue->entries[at].text && !span_equal(catalogue->entries[at].key, key))
        at = (at + 1) % COUNT_OF(catalogue->entries);
    return at;
}

/* `text` must outlive the catalogue, as must `arena`. ST_FAILED names a line that is wrong. */
static enum status catalogue_load(struct catalogue *catalogue, struct arena *arena, struct span text)
{
    while (text.len) {
        struct span value = span_trim(span_cut(&text, "\n"));
        if (!value.len || span_starts(value, "#"))
            continue;
        const struct span key = span_trim(span_cut(&value, "="));
        const size_t at = place_of(catalogue, key);
        if (!span_trim(value).len || catalogue->entries[at].text ||
            ++catalogue->count > COUNT_OF(catalogue->entries) * 3 / 4)
            return status_fail(ST_FAILED, "the string %.*s of %s is empty, repeated or one too many", SPAN_ARG(key),
                               catalogue->language);
        catalogue->entries[at].key = key;
        catalogue->entries[at].text = span_dup(arena, span_trim(value));
    }
    return arena_status(arena);
}

static const char *const languages[] = { "en", "cs", "fa", "ru" };
const struct text_list catalogue_languages = { languages, COUNT_OF(languages) };

/* Each is read on first use, so a CGI process pays only for its own. */
static const struct catalogue *loaded(size_t index, const struct catalogue *fallback)
{
    static struct arena arena = { .limit = MIB };
    static struct catalogue catalogues[COUNT_OF(languages)];
    struct catalogue *catalogue = &catalogues[index];
    if (catalogue->language)
        return catalogue;
    catalogue->language = languages[index];
    catalogue->fallback = fallback;
    for (size_t i = 0; i < PHRASES_COUNT; i++) {
        struct span name = span_of(phrases[i].name);
        span_cut(&name, ".");
        const enum status st =
            span_is(span_cut(&name, "."), catalogue->language)
                ? catalogue_load(catalogue, &arena, (struct span){ phrases[i].text, phrases[i].size })
                : ST_OK;
        if (st != ST_OK)
            log_error("strings cannot be read", log_text("file", phrases[i].name), log_cause(st));
    }
    return catalogue;
}

const struct catalogue *catalogue_for(struct span tag)
{
    const struct span language = span_cut(&tag, "-_");
    for (size_t i = 0; i < COUNT_OF(languages); i++)
        if (span_is_fold(language, languages[i]))
            return loaded(i, i ? loaded(0, NULL) : NULL);
    return NULL;
}

const struct catalogue *catalogue_for_site(const struct settings *settings)
{
    const struct catalogue *words = catalogue_for(span_of(settings->site.language));
    return words ? words : loaded(0, NULL);
}

const char *catalogue_find(const struct catalogue *catalogue, struct span key)
{
    const char *text = NULL;
    for (; catalogue && !text; catalogue = catalogue->fallback)
        text = catalogue->entries[place_of(catalogue, key)].text;
    return text;
}

const char *catalogue_text(const struct catalogue *catalogue, const char *key)
{
    const char *text = catalogue_find(catalogue, span_of(key));
    return text ? text : key;
}

/* By the first bytes of Hebrew and Arabic in UTF-8. */
static bool has_right_to_left(const char *text)
{
    return text && strpbrk(text, "\xD6\xD7\xD8\xD9\xDA\xDB");
}

const char *catalogue_fill(struct arena *arena, const struct catalogue *catalogue, const char *key, const char *value)
{
    const char *text = catalogue_text(catalogue, key);
    const char *hole = text ? strstr(text, "%s") : NULL;
    if (!hole)
        return text;
    /* Isolated, or a value that runs the other way would take the punctuation around it along. */
    const bool is_mixed = has_right_to_left(text) != has_right_to_left(value);
    return arena_printf(arena, is_mixed ? "%.*s\u2068%s\u2069%s" : "%.*s%s%s", (int)(hole - text), text,
                        value ? value : "", hole + 2);
}

/* By Unicode's CLDR, for whole numbers. */
static const char *plural_form(const char *language, int64_t count)
{
    const bool is_russian = text_equal(language, "ru");
    const int64_t ending = is_russian && count % 100 / 10 != 1 ? count % 10 : count;
    if (ending == 1)
        return "one";
    return ending >= 2 && ending <= 4 && (is_russian || text_equal(language, "cs")) ? "few" : "other";
}

const char *catalogue_count(struct arena *arena, const struct catalogue *catalogue, const char *key, int64_t count)
{
    return catalogue_fill(arena, catalogue, arena_printf(arena, "%s_%s", key, plural_form(catalogue->language, count)),
                          arena_printf(arena, "%" PRId64, count));
}
