#include "app/store/story_copies.h"

#include "app/core/utf8.h"
#include "app/core/words.h"

enum {
    PAIRS_READ = 40,
    TELLING_SUMMARY = 12, /* pairs; fewer could be the same by chance */
    TITLE_PERCENT = 80,   /* of the pairs in either that are in both */
    SUMMARY_PERCENT = 60, /* lower, as each customer adds a dateline and cuts it where it likes */
};

struct pair_reader {
    struct word_pairs pairs;
    uint64_t previous;
};

static void add_word(struct pair_reader *reader, struct span word)
{
    const size_t bit = hash_quick(word, reader->previous) % (8 * sizeof reader->pairs.bits);
    uint64_t *bits = &reader->pairs.bits[bit / 64];
    reader->pairs.count += !(*bits >> bit % 64 & 1);
    *bits |= UINT64_C(1) << bit % 64;
    reader->previous = hash_quick(word, 0);
}

/* In a script without spaces, each character counts as a word. */
static struct word_pairs pairs_of(const char *text)
{
    struct pair_reader reader = { 0 };
    struct word_reader words = { .rest = span_of(text) };
    for (struct word word; reader.pairs.count < PAIRS_READ && words_next(&words, &word);) {
        for (struct span rest = word.folded; rest.len && reader.pairs.count < PAIRS_READ;) {
            const size_t size = word.kind == WORD_UNSPACED ? utf8_decode(rest, &(int32_t){ 0 }) : 0;
            const struct span piece = { rest.data, size ? size : rest.len };
            add_word(&reader, piece);
            rest = span_skip(rest, piece.len);
        }
    }
    return reader.pairs;
}

struct copy_wording wording_of(const struct article *article)
{
    return (struct copy_wording){ pairs_of(article->title), pairs_of(article->summary), article->publisher.id };
}

static bool overlap(const struct word_pairs *a, const struct word_pairs *b, int percent)
{
    int shared = 0;
    for (size_t i = 0; i < COUNT_OF(a->bits); i++)
        shared += __builtin_popcountll(a->bits[i] & b->bits[i]);
    return shared && 100 * shared >= percent * (a->count + b->count - shared);
}

/* One publisher may put the same blurb under every headline. */
static bool is_copy(const struct copy_wording *a, const struct copy_wording *b)
{
    return overlap(&a->title, &b->title, TITLE_PERCENT) ||
           (a->publisher != b->publisher && a->summary.count >= TELLING_SUMMARY &&
            overlap(&a->summary, &b->summary, SUMMARY_PERCENT));
}

size_t wording_find_original(const struct copy_wording *earlier, size_t count, const struct copy_wording *wording)
{
    size_t at = 0;
    while (at < count && !is_copy(&earlier[at], wording))
        at++;
    return at;
}
