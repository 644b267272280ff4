#include "jobs/topics/sections.h"

#include <assert.h>

#include "app/core/category.h"
#include "app/core/crypto.h"
#include "app/core/url.h"
#include "app/core/words.h"
#include "jobs/topics/lexicon.h"
#include "word_files.h"

enum { NAME_WORDS_MAX = 5, NAME_BYTES_MAX = 160, FOLDERS_READ = 4, VOTES_MAX = 32 };
enum name_kind { NAME_ANYWHERE, NAME_OF_TAG, NAME_FILLER };

struct votes {
    struct text_list extra;
    const char *categories[VOTES_MAX];
    int counts[VOTES_MAX];
    size_t count;
};

static struct lexicon lexicon;
static const char *category_of_heading[LEXICON_HEADINGS_MAX];

/* Without the fillers, so that "Sports News" is "sports". 0 for what is too long to be a name. */
static size_t read_name(struct span name, uint64_t words[NAME_WORDS_MAX])
{
    struct word_reader reader = { .rest = name };
    size_t count = 0;
    for (struct word word; words_next(&reader, &word);) {
        const uint64_t hash = hash_quick(word.folded, 0);
        const struct lexicon_entry *entry = lexicon_find(&lexicon, hash, NULL);
        if (entry && entry->flags == NAME_FILLER)
            continue;
        if (count == NAME_WORDS_MAX)
            return 0;
        words[count++] = hash;
    }
    return count;
}

static uint64_t key_of(const uint64_t *words, size_t count)
{
    uint64_t key = 0;
    for (size_t i = 0; i < count; i++)
        key = phrase_key(key, words[i]);
    return key;
}

static uint64_t key_of_name(struct span name)
{
    uint64_t words[NAME_WORDS_MAX] = { 0 };
    return key_of(words, read_name(name, words));
}

static void read_entry(struct lexicon *into, const struct embedded *file, struct span kind, struct span entry)
{
    (void)file;
    const size_t heading = into->heading_count - 1;
    const enum name_kind flags = span_is(kind, "fillers") ? NAME_FILLER
                                 : span_is(kind, "tags")  ? NAME_OF_TAG
                                                          : NAME_ANYWHERE;
    if (!category_of_heading[heading])
        category_parse((struct text_list){ 0 }, into->headings[heading], &category_of_heading[heading]);
    const uint64_t key = key_of_name(entry);
    assert(key && category_of_heading[heading] && (flags != NAME_ANYWHERE || span_is(kind, "names")));
    lexicon_add(into, (struct lexicon_entry){ .key = key, .flags = (uint8_t)flags });
}

static const char *category_named(uint64_t key, bool is_tag, struct text_list extra)
{
    for (size_t i = 0; key && i < extra.count; i++)
        if (key_of_name(span_of(extra.items[i])) == key)
            return extra.items[i];
    const struct lexicon_entry *entry = key ? lexicon_find(&lexicon, key, NULL) : NULL;
    return entry && (is_tag || entry->flags == NAME_ANYWHERE) ? category_of_heading[entry->heading] : NULL;
}

static void vote(struct votes *votes, const char *category)
{
    size_t at = 0;
    while (at < votes->count && votes->categories[at] != category)
        at++;
    if (!category || at == VOTES_MAX)
        return;
    votes->categories[at] = category;
    votes->counts[at]++;
    votes->count += at == votes->count;
}

/* A name is one of ours, or two of them, as "science-and-health" is. */
static void vote_by_name(struct votes *votes, struct span name, bool is_tag)
{
    uint64_t words[NAME_WORDS_MAX] = { 0 };
    const size_t count = name.len <= NAME_BYTES_MAX ? read_name(name, words) : 0;
    const char *whole = category_named(key_of(words, count), is_tag, votes->extra);
    vote(votes, whole);
    const char *first = !whole && count == 2 ? category_named(words[0], is_tag, votes->extra) : NULL;
    const char *second = first ? category_named(words[1], is_tag, votes->extra) : NULL;
    if (second) {
        vote(votes, first);
        vote(votes, second == first ? NULL : second);
    }
}

static void vote_by_address(struct votes *votes, const char *address)
{
    /* In "money.co.uk" the first label is the outlet's own name. */
    static const char *const suffixes[] = { "co", "com", "org", "net", "or", "ne", "ac", "gov", "edu" };
    const struct url url = url_split(span_of(address));
    struct span host = span_skip(url.host, span_starts(url.host, "www.") ? strlen("www.") : 0);
    const struct span subdomain = span_cut(&host, ".");
    const struct span parent = span_cut(&host, ".");
    if (host.len && !span_in_fold(parent, suffixes, COUNT_OF(suffixes)))
        vote_by_name(votes, subdomain, false);

    struct span path = span_skip(url.path, 1);
    for (int i = 0; i < FOLDERS_READ; i++) {
        const struct span folder = span_cut(&path, "/");
        if (!path.len) /* the last part names the article */
            break;
        char storage[NAME_BYTES_MAX];
        struct buf decoded = buf_over(storage, sizeof storage);
        url_add_decoded(&decoded, folder, false);
        if (buf_status(&decoded) == ST_OK)
            vote_by_name(votes, buf_span(&decoded), false);
    }
}

struct categories sections_named(struct text_list tags, const char *url, struct text_list extra)
{
    lexicon_load(&lexicon, WORD_FILE_SECTIONS_TXT, read_entry);
    struct votes votes = { .extra = extra };
    for (size_t i = 0; i < tags.count; i++)
        for (struct span rest = span_of(tags.items[i]); rest.len;)
            vote_by_name(&votes, span_cut(&rest, "/>|,;:"), true);
    vote_by_address(&votes, url);

    struct categories chosen = { 0 };
    while (chosen.count < votes.count && chosen.count < CATEGORIES_PER_ARTICLE) {
        size_t best = 0;
        for (size_t i = 1; i < votes.count; i++)
            best = votes.counts[i] > votes.counts[best] ? i : best;
        chosen.names[chosen.count++] = votes.categories[best];
        votes.counts[best] = 0;
    }
    return chosen;
}
