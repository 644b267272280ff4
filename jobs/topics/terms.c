#include "jobs/topics/terms.h"

#include <unicode/ubrk.h>
#include <unicode/utext.h>

#include "app/core/crypto.h"
#include "app/core/stem.h"

/* Stemming is most of the cost, and news repeats its words. */
static uint64_t stem_of(struct stemmer *stemmer, struct span folded, uint64_t word)
{
    static struct {
        const struct stemmer *stemmer;
        uint64_t word, stem;
    } known[1 << 15];
    const size_t at = word % COUNT_OF(known);
    if (stemmer && (known[at].word != word || known[at].stemmer != stemmer)) {
        known[at].stemmer = stemmer;
        known[at].word = word;
        known[at].stem = hash_quick(stem_word(stemmer, folded), 0);
    }
    return stemmer ? known[at].stem : word;
}

static struct term unspaced_term(struct span written)
{
    const uint64_t hash = hash_quick(written, 0);
    return (struct term){ hash, hash, written, WORD_UNSPACED, false };
}

static size_t break_run(struct span run, struct term *out, size_t room)
{
    static UBreakIterator *breaker; /* kept for the life of the process */
    UErrorCode error = U_ZERO_ERROR;
    if (!breaker)
        breaker = ubrk_open(UBRK_WORD, "", NULL, 0, &error);
    UText text = UTEXT_INITIALIZER;
    utext_openUTF8(&text, run.data, (int64_t)run.len, &error);
    if (U_SUCCESS(error))
        ubrk_setUText(breaker, &text, &error);
    size_t count = 0;
    if (U_FAILURE(error))
        out[count++] = unspaced_term(run);
    for (int32_t start = 0, end = 0; U_SUCCESS(error) && count < room && (end = ubrk_next(breaker)) != UBRK_DONE;
         start = end)
        out[count++] = unspaced_term((struct span){ run.data + start, (size_t)(end - start) });
    utext_close(&text);
    return count;
}

size_t terms_read(struct span text, const char *language, struct term *out, size_t room)
{
    struct stemmer *stemmer = stemmer_for(language);
    struct word_reader reader = { .rest = text };
    size_t count = 0;
    for (struct word word; count < room && words_next(&reader, &word);) {
        if (word.kind == WORD_UNSPACED) {
            count += break_run(word.folded, out + count, room - count);
            continue;
        }
        const uint64_t hash = hash_quick(word.folded, 0);
        const uint64_t stem = word.kind == WORD_LETTERS ? stem_of(stemmer, word.folded, hash) : hash;
        out[count++] = (struct term){ stem, hash, word.written, word.kind, word.capitalised };
    }
    return count;
}
