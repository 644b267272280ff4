#include "jobs/rank/profile.h"

#include <endian.h>
#include <math.h>

#include "app/core/utf8.h"
#include "jobs/topics/language_guess.h"
#include "jobs/topics/terms.h"

enum { TITLE_WORDS = 30, BODY_WORDS = 40, SHORT_WORD = 3 /* letters */ };
enum { LONGEST_PARTICLE = 4 }; /* that Title Case leaves small: "with", "from" */

/* Beside an ordinary word. */
#define NAME_WEIGHT 1.6F
#define NUMBER_WEIGHT 1.3F

/* A capital marks a name only where most words have none: not in Title Case, and not in capitals throughout. */
static bool capitals_mark_names(const struct term *terms, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (terms[i].kind == WORD_LETTERS && !terms[i].capitalised && terms[i].written.len > LONGEST_PARTICLE)
            return true;
    return false;
}

/* A short word before a full stop is more likely cut short, as in "Mr. Okonjo". */
static bool starts_sentence(const struct term *terms, size_t index)
{
    if (!index)
        return true;
    const struct span before = terms[index - 1].written;
    const char mark = before.data[before.len]; /* a word follows, so the text goes on */
    return (mark == '.' || mark == '!' || mark == '?') && !(terms[index - 1].capitalised && before.len <= SHORT_WORD);
}

/* Japanese writes its grammar in hiragana. */
static bool starts_in_hiragana(struct span word)
{
    int32_t rune = 0;
    utf8_decode(word, &rune);
    return rune >= 0x3040 && rune <= 0x309F;
}

/* In every language the commonest words are short, which tells on them before a new site has counted any. */
static bool is_slight(const struct term *term)
{
    const size_t letters = span_characters(term->written);
    if (term->kind != WORD_LETTERS)
        return letters == 1 || starts_in_hiragana(term->written);
    const char last = term->written.data[term->written.len - 1];
    return letters <= SHORT_WORD && (letters == 1 || ascii_lower(last) == last); /* but not "ECB" */
}

static void add_term(struct story_profile *profile, struct profile_term term)
{
    for (size_t i = 0; i < profile->count; i++) {
        if (profile->terms[i].key == term.key) {
            profile->terms[i].weight = fmaxf(profile->terms[i].weight, term.weight);
            return;
        }
    }
    if (profile->count < PROFILE_TERMS_MAX)
        profile->terms[profile->count++] = term;
}

static size_t add_text(struct story_profile *profile, struct span text, const char *language, size_t words,
                       float weight)
{
    struct term terms[BODY_WORDS];
    const size_t count = terms_read(text, language, terms, words);
    const bool has_names = capitals_mark_names(terms, count);
    for (size_t i = 0; i < count; i++) {
        const bool is_name =
            has_names && terms[i].capitalised && terms[i].written.len > 1 && !starts_sentence(terms, i);
        const bool slight = !is_name && is_slight(&terms[i]);
        const float kind = is_name ? NAME_WEIGHT : terms[i].kind == WORD_NUMBER && !slight ? NUMBER_WEIGHT : 1;
        add_term(profile, (struct profile_term){ terms[i].stem & KEY_BITS, slight, weight * kind });
    }
    return count;
}

void profile_of_article(const struct article_text *article, struct story_profile *out)
{
    *out =
        (struct story_profile){ article->id,        1, article->publisher, article->published_at, article->published_at,
                                .terms = out->terms };
    const char *language = article->language ? article->language : language_presume(article->title, article->summary);
    add_text(out, article->title, language, TITLE_WORDS, HEADLINE_WEIGHT);
    const size_t read = add_text(out, article->summary, language, BODY_WORDS, BODY_WEIGHT);
    add_text(out, article->content, language, BODY_WORDS - read, BODY_WEIGHT);
}

/* Four numbers of 64 bits, then a key, its flag and a float for each term; all little-endian. */
enum { PACKED_NUMBERS = 4, PACKED_SIZE = sizeof(uint64_t) };

static void put(struct buf *out, uint64_t value)
{
    value = htole64(value);
    buf_add(out, &value, sizeof value);
}

static uint64_t get(struct span bytes, size_t index)
{
    uint64_t value;
    memcpy(&value, bytes.data + index * sizeof value, sizeof value);
    return le64toh(value);
}

void profile_pack(const struct story_profile *profile, struct buf *out)
{
    put(out, (uint64_t)profile->articles);
    put(out, (uint64_t)profile->publisher);
    put(out, (uint64_t)profile->mean_at);
    put(out, (uint64_t)profile->latest_at);
    for (size_t i = 0; i < profile->count; i++) {
        uint32_t weight;
        memcpy(&weight, &profile->terms[i].weight, sizeof weight);
        put(out, (uint64_t)weight << 32 | (uint64_t)profile->terms[i].slight << 31 | profile->terms[i].key);
    }
}

bool profile_unpack(struct span bytes, struct story_profile *out)
{
    const size_t numbers = bytes.len / PACKED_SIZE;
    if (bytes.len % PACKED_SIZE || numbers < PACKED_NUMBERS || numbers > PACKED_NUMBERS + PROFILE_TERMS_MAX)
        return false;
    out->articles = (int64_t)get(bytes, 0);
    out->publisher = (int64_t)get(bytes, 1);
    out->mean_at = (unix_time)get(bytes, 2);
    out->latest_at = (unix_time)get(bytes, 3);
    out->count = numbers - PACKED_NUMBERS;
    for (size_t i = 0; i < out->count; i++) {
        const uint64_t packed = get(bytes, PACKED_NUMBERS + i);
        const uint32_t weight = (uint32_t)(packed >> 32);
        out->terms[i].key = packed & KEY_BITS;
        out->terms[i].slight = packed >> 31 & 1;
        memcpy(&out->terms[i].weight, &weight, sizeof weight);
    }
    return out->articles > 0;
}
