#include "app/store/story_lead.h"

#include <math.h>

#include "app/core/lexeme.h"

enum { PIECES_READ = 50, SHORT_WORD = 3, WORD_START = 5 }; /* the last two in characters */

#define TYPICAL_SHARE 0.7 /* of the candidates' mean likeness */

/* A bit for the start of each word, which is the same in most of its forms, and often in a kindred language. */
struct word_set {
    uint64_t bits[32];
    int count;
};

static void add_piece(struct word_set *set, struct span piece)
{
    const size_t bit = hash_quick(piece, 0) % (8 * sizeof set->bits);
    set->count += !(set->bits[bit / 64] >> bit % 64 & 1);
    set->bits[bit / 64] |= UINT64_C(1) << bit % 64;
}

static void add_text(struct word_set *set, const char *text)
{
    struct word_reader reader = { .rest = span_of(text) };
    for (struct word word; set->count < PIECES_READ && words_next(&reader, &word);) {
        struct span rest = word.folded;
        if (word.kind == WORD_UNSPACED)
            for (; rest.len && set->count < PIECES_READ; rest = span_skip(rest, lexeme_characters(rest, 1).len))
                add_piece(set, lexeme_characters(rest, 2));
        else if (word.kind == WORD_NUMBER || word.capitalised || lexeme_characters(rest, SHORT_WORD).len < rest.len)
            add_piece(set, lexeme_characters(rest, WORD_START));
    }
}

static double cosine(const struct word_set *a, const struct word_set *b)
{
    int shared = 0;
    for (size_t i = 0; i < COUNT_OF(a->bits); i++)
        if (a->bits[i] & b->bits[i])
            shared += __builtin_popcountll(a->bits[i] & b->bits[i]);
    return shared ? shared / sqrt(a->count * b->count) : 0;
}

/* Adds to each article's place its likeness to all the others. */
static void measure(const struct article *articles, size_t count, double *likeness)
{
    struct word_set sets[LEAD_CANDIDATES_MAX] = { 0 };
    for (size_t i = 0; i < count; i++) {
        add_text(&sets[i], articles[i].title);
        add_text(&sets[i], articles[i].summary);
        for (size_t j = 0; j < i; j++) {
            const double between = cosine(&sets[i], &sets[j]);
            likeness[i] += between;
            likeness[j] += between;
        }
    }
}

size_t story_lead_choose(const struct article *articles, size_t count, size_t eligible)
{
    if (count < 3 || eligible < 2) /* of two, each is as like the other */
        return 0;
    count = count < LEAD_CANDIDATES_MAX ? count : LEAD_CANDIDATES_MAX;
    double likeness[LEAD_CANDIDATES_MAX] = { 0 };
    measure(articles, count, likeness);
    double least = likeness[0];
    double mean = 0;
    for (size_t i = 0; i < count; i++) {
        least = fmin(least, likeness[i]);
        mean += likeness[i] / (double)count;
    }
    size_t nearest = 0;
    for (size_t i = 0; i < eligible && i < count; i++) {
        if (likeness[i] > least && likeness[i] >= TYPICAL_SHARE * mean)
            return i;
        nearest = likeness[i] > likeness[nearest] ? i : nearest;
    }
    return nearest;
}
