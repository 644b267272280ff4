#include "jobs/topics/keywords.h"

#include <assert.h>

#include "app/core/category.h"
#include "jobs/topics/lexicon.h"
#include "word_files.h"

#define TITLE_WEIGHT 1.5F
#define REPEAT_WEIGHT 0.3F

enum { PHRASE_WORDS_MAX = 4, HITS_MAX = 128 };
enum { NEEDS_CAPITAL = 1, NEEDS_ALL_CAPITALS = 2, NEEDS_SAME_FORM = 4 };

struct keyword_list {
    struct lexicon lexicon;
    size_t categories[LEXICON_HEADINGS_MAX]; /* of each heading */
};

/* The words from some place in a text. */
struct phrase {
    uint64_t stems;
    uint64_t words;
    size_t length;
    uint8_t capitals;
};

static uint8_t capitals_of(const struct term *term)
{
    const char last = term->written.data[term->written.len - 1];
    const bool are_all = term->capitalised && term->written.len > 1 && last >= 'A' && last <= 'Z';
    return are_all ? NEEDS_CAPITAL | NEEDS_ALL_CAPITALS : term->capitalised ? NEEDS_CAPITAL : 0;
}

static struct phrase extended(struct phrase phrase, const struct term *term)
{
    return (struct phrase){ phrase_key(phrase.stems, term->stem), phrase_key(phrase.words, term->word),
                            phrase.length + 1, phrase.length ? phrase.capitals : capitals_of(term) };
}

static void read_keyword(struct lexicon *lexicon, const struct embedded *file, struct span kind, struct span entry)
{
    char language[4] = { 0 };
    memcpy(language, file->name, strcspn(file->name, ".") % sizeof language);
    struct term terms[PHRASE_WORDS_MAX];
    const size_t count = terms_read(entry, language, terms, COUNT_OF(terms));
    const uint8_t weight = span_is(kind, "strong") ? 4 : span_is(kind, "likely") ? 2 : 1;
    assert(count && (weight > 1 || span_is(kind, "weak")));

    struct phrase phrase = extended((struct phrase){ 0 }, &terms[0]);
    for (size_t i = 1; i < count; i++) {
        lexicon_add(lexicon, (struct lexicon_entry){ .key = phrase.stems }); /* tells a search to read on */
        phrase = extended(phrase, &terms[i]);
    }
    const bool is_exact = span_starts(entry, "=") || phrase.capitals & NEEDS_ALL_CAPITALS;
    lexicon_add(lexicon, (struct lexicon_entry){ .key = phrase.stems,
                                                 .detail = is_exact ? (uint32_t)phrase.words : 0,
                                                 .weight = weight,
                                                 .flags = phrase.capitals | (is_exact ? NEEDS_SAME_FORM : 0) });
}

static size_t category_at(struct span name)
{
    size_t at = 0;
    while (at < KEYWORD_CATEGORIES && !span_is(name, built_in_categories.items[at]))
        at++;
    assert(at < KEYWORD_CATEGORIES && built_in_categories.count == KEYWORD_CATEGORIES + 1);
    return at;
}

static const struct keyword_list *list_for(const char *language)
{
    static struct keyword_list lists[WORD_FILE_COUNT];
    const size_t len = strcspn(language, "-");
    for (size_t i = 0; i < WORD_FILE_COUNT; i++) {
        if (strncmp(word_files[i].name, language, len) != 0 || word_files[i].name[len] != '.')
            continue;
        struct keyword_list *list = &lists[i];
        if (!list->lexicon.count) {
            lexicon_load(&list->lexicon, &word_files[i], read_keyword);
            for (size_t heading = 0; heading < list->lexicon.heading_count; heading++)
                list->categories[heading] = category_at(list->lexicon.headings[heading]);
        }
        return list;
    }
    return NULL;
}

static bool fits(const struct lexicon_entry *entry, struct phrase phrase)
{
    const int has = phrase.capitals | (entry->detail == (uint32_t)phrase.words ? NEEDS_SAME_FORM : 0);
    return entry->weight && !(entry->flags & ~has);
}

/* The longest keyword that the terms begin with, so that "world cup" says nothing of the world. Or one of no length. */
static struct phrase longest_keyword(const struct lexicon *lexicon, const struct term *terms, size_t count)
{
    struct phrase longest = { 0 }, phrase = { 0 };
    for (size_t i = 0; i < count; i++) {
        phrase = extended(phrase, &terms[i]);
        const struct lexicon_entry *entry = lexicon_find(lexicon, phrase.stems, NULL);
        if (!entry)
            break;
        while (entry && !fits(entry, phrase))
            entry = lexicon_find(lexicon, phrase.stems, entry);
        if (entry)
            longest = phrase;
    }
    return longest;
}

static bool is_among(const uint64_t *keys, size_t count, uint64_t key)
{
    for (size_t i = 0; i < count; i++)
        if (keys[i] == key)
            return true;
    return false;
}

struct keyword_scores keywords_score(const char *language, const struct term *terms, size_t count, size_t title_count)
{
    struct keyword_scores scores = { 0 };
    const struct keyword_list *list = list_for(language);
    uint64_t hits[HITS_MAX];
    size_t hit_count = 0;
    for (size_t at = 0; list && at < count && hit_count < HITS_MAX;) {
        const bool in_title = at < title_count;
        const struct phrase phrase = longest_keyword(&list->lexicon, terms + at, (in_title ? title_count : count) - at);
        at += phrase.length ? phrase.length : 1;
        if (!phrase.length)
            continue;
        const float factor = is_among(hits, hit_count, phrase.stems) ? REPEAT_WEIGHT : in_title ? TITLE_WEIGHT : 1;
        hits[hit_count++] = phrase.stems;
        for (const struct lexicon_entry *entry = NULL; (entry = lexicon_find(&list->lexicon, phrase.stems, entry));)
            if (fits(entry, phrase))
                scores.of[list->categories[entry->heading]] += factor * (float)entry->weight;
    }
    return scores;
}
