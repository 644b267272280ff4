#include "jobs/topics/language_guess.h"

#include <assert.h>
#include <utf8proc.h>

#include "app/core/utf8.h"
#include "app/core/words.h"
#include "jobs/topics/lexicon.h"
#include "word_files.h"

enum { WORDS_READ = 60, LEAST_LEAD = 2, SURE_LEAD = 5, WORDS_PER_CLUE = 8, LONGEST_CLUE = 16 };

/* Scripts that one language has nearly to itself. Kana and Han come first, as Japanese uses both. */
enum { KANA, HAN };
/* clang-format off */
static const struct { int32_t first, last; int letters; const char *language; } scripts[] = {
    { 0x3040, 0x30FF, 2, "ja" }, { 0x3400, 0x9FFF, 3, "zh" }, { 0xAC00, 0xD7AF, 3, "ko" }, { 0x0370, 0x03FF, 1, "el" },
    { 0x0530, 0x058F, 1, "hy" }, { 0x0590, 0x05FF, 1, "he" }, { 0x0980, 0x09FF, 1, "bn" }, { 0x0A00, 0x0A7F, 1, "pa" },
    { 0x0A80, 0x0AFF, 1, "gu" }, { 0x0B00, 0x0B7F, 1, "or" }, { 0x0B80, 0x0BFF, 1, "ta" }, { 0x0C00, 0x0C7F, 1, "te" },
    { 0x0C80, 0x0CFF, 1, "kn" }, { 0x0D00, 0x0D7F, 1, "ml" }, { 0x0D80, 0x0DFF, 1, "si" }, { 0x0E00, 0x0E7F, 1, "th" },
    { 0x0E80, 0x0EFF, 1, "lo" }, { 0x1000, 0x109F, 1, "my" }, { 0x10A0, 0x10FF, 1, "ka" }, { 0x1200, 0x137F, 2, "am" },
    { 0x1780, 0x17FF, 1, "km" },
};
/* clang-format on */

struct evidence {
    int letters;
    int in_script[COUNT_OF(scripts)];
    int words;
    int cyrillic, arabic; /* letters */
    bool has_accent;      /* outside a name */
    int clues[LEXICON_HEADINGS_MAX];
    uint8_t counted[LEXICON_SLOTS / 8]; /* a clue counts once, however often a name repeats it */
};

static struct lexicon lexicon;
static char codes[LEXICON_HEADINGS_MAX][4];

static uint64_t letter_key(int32_t rune)
{
    return phrase_key((uint64_t)utf8proc_tolower(rune), 0);
}

/* Accents are kept, as they are what tells "že" from "ze". */
static uint64_t word_key(struct span written)
{
    uint64_t key = 1;
    for (int32_t rune = 0; written.len;) {
        const size_t size = (unsigned char)written.data[0] < 0x80 ? 0 : utf8_decode(written, &rune);
        key = phrase_key(key, (uint64_t)(size ? utf8proc_tolower(rune) : (unsigned char)ascii_lower(written.data[0])));
        written = span_skip(written, size ? size : 1);
    }
    key = phrase_key(key, 0);
    return key ^ key >> 32;
}

static void read_clue(struct lexicon *into, const struct embedded *file, struct span kind, struct span entry)
{
    (void)file;
    const struct span code = into->headings[into->heading_count - 1];
    assert(code.len < sizeof codes[0] && (span_is(kind, "words") || span_is(kind, "letters")));
    memcpy(codes[into->heading_count - 1], code.data, code.len);
    if (span_is(kind, "words")) {
        lexicon_add(into, (struct lexicon_entry){ .key = word_key(entry) });
        return;
    }
    int32_t rune = 0;
    for (size_t size; entry.len && (size = utf8_decode(entry, &rune)); entry = span_skip(entry, size))
        lexicon_add(into, (struct lexicon_entry){ .key = letter_key(rune) });
}

static void count_clue(struct evidence *evidence, uint64_t key)
{
    for (const struct lexicon_entry *entry = NULL; (entry = lexicon_find(&lexicon, key, entry));) {
        const size_t at = (size_t)(entry - lexicon.slots);
        const uint8_t bit = (uint8_t)(1U << at % 8);
        if (evidence->counted[at / 8] & bit)
            return;
        evidence->counted[at / 8] |= bit;
        evidence->clues[entry->heading]++;
    }
}

static void count_letter(struct evidence *evidence, int32_t rune, bool is_in_name)
{
    for (size_t i = 0; rune >= 0x0370 && i < COUNT_OF(scripts); i++) {
        if (rune >= scripts[i].first && rune <= scripts[i].last) {
            evidence->in_script[i] += scripts[i].letters;
            evidence->letters += scripts[i].letters;
            return;
        }
    }
    evidence->letters++;
    evidence->cyrillic += rune >= 0x0400 && rune <= 0x052F;
    evidence->arabic += rune >= 0x0600 && rune <= 0x06FF;
    evidence->has_accent |= !is_in_name;
    if (!is_in_name)
        count_clue(evidence, letter_key(rune));
}

static void count_word(struct evidence *evidence, const struct word *word)
{
    /* Dvořák and Erdoğan keep their letters in any language of the Latin script. */
    const bool is_name = word->capitalised && ascii_is_letter(word->folded.data[0]);
    for (struct span rest = word->written; rest.len;) {
        int32_t rune = 0;
        const size_t size = (unsigned char)rest.data[0] < 0x80 ? 0 : utf8_decode(rest, &rune);
        if (size)
            count_letter(evidence, rune, is_name);
        else
            evidence->letters++;
        rest = span_skip(rest, size ? size : 1);
    }
    const char last = word->written.data[word->written.len - 1];
    const bool is_acronym = word->capitalised && last >= 'A' && last <= 'Z';
    if (word->written.len <= LONGEST_CLUE && !is_acronym)
        count_clue(evidence, word_key(word->written));
    evidence->words++;
}

/* The language with most clues, and by how many. */
static size_t leader(const struct evidence *evidence, int *lead)
{
    size_t best = 0;
    int second = 0;
    for (size_t i = 1; i < lexicon.heading_count; i++) {
        const size_t loser = evidence->clues[i] > evidence->clues[best] ? best : i;
        best = loser == i ? best : i;
        second = evidence->clues[loser] > second ? evidence->clues[loser] : second;
    }
    *lead = evidence->clues[best] - second;
    return best;
}

static void count_text(struct evidence *evidence, struct span text)
{
    struct word_reader reader = { .rest = text };
    int lead = 0;
    for (struct word word; evidence->words < WORDS_READ && lead < SURE_LEAD && words_next(&reader, &word);) {
        if (word.kind != WORD_NUMBER)
            count_word(evidence, &word);
        if (evidence->words % WORDS_PER_CLUE == 0)
            leader(evidence, &lead);
    }
}

static const char *by_script(const struct evidence *evidence)
{
    const int *counts = evidence->in_script;
    if (counts[KANA] && 20 * counts[KANA] >= counts[HAN] && 3 * (counts[KANA] + counts[HAN]) > evidence->letters)
        return scripts[KANA].language;
    for (size_t i = HAN; i < COUNT_OF(scripts); i++)
        if (3 * counts[i] > evidence->letters)
            return scripts[i].language;
    return NULL;
}

static void gather(struct evidence *evidence, struct span title, struct span summary)
{
    lexicon_load(&lexicon, WORD_FILE_LANGUAGES_TXT, read_clue);
    count_text(evidence, title);
    count_text(evidence, summary);
}

static int clues_for(const struct evidence *evidence, const char *language)
{
    for (size_t i = 0; i < lexicon.heading_count; i++)
        if (text_equal(codes[i], language))
            return evidence->clues[i];
    return 0;
}

const char *language_presume(struct span title, struct span summary)
{
    struct evidence evidence = { 0 };
    gather(&evidence, title, summary);
    if (2 * evidence.cyrillic > evidence.letters)
        return clues_for(&evidence, "uk") > clues_for(&evidence, "ru") ? "uk" : "ru";
    if (2 * evidence.arabic > evidence.letters)
        return clues_for(&evidence, "fa") > clues_for(&evidence, "ar") ? "fa" : "ar";

    /* "A", "de" and "van" are in English headlines too, so it takes a letter that English lacks. */
    static const char *const others[] = { "cs", "de", "fr", "es", "pl" };
    const char *best = "en";
    for (size_t i = 0; evidence.has_accent && i < COUNT_OF(others); i++)
        if (clues_for(&evidence, others[i]) > clues_for(&evidence, best))
            best = others[i];
    return best;
}

const char *language_guess(struct span title, struct span summary, const char *likely)
{
    struct evidence evidence = { 0 };
    gather(&evidence, title, summary);
    const char *language = by_script(&evidence);
    if (language) /* a Japanese headline may do without kana */
        return language == scripts[HAN].language && text_equal(likely, "ja") ? likely : language;

    int lead = 0;
    const size_t best = leader(&evidence, &lead);
    if (lead >= LEAST_LEAD && evidence.clues[best] * WORDS_PER_CLUE >= evidence.words)
        return codes[best];
    for (size_t i = 0; likely && i < lexicon.heading_count; i++)
        if (text_equal(codes[i], likely) && evidence.clues[i] == evidence.clues[best])
            return codes[i];
    return NULL;
}

void language_poll_add(struct language_poll *poll, const char *language)
{
    poll->total += language != NULL;
    for (size_t i = 0; language && i < LANGUAGE_POLL_MAX; i++) {
        if (!poll->languages[i] || text_equal(poll->languages[i], language)) {
            poll->languages[i] = language;
            poll->votes[i]++;
            return;
        }
    }
}

const char *language_poll_winner(const struct language_poll *poll)
{
    for (size_t i = 0; i < LANGUAGE_POLL_MAX; i++)
        if (3 * poll->votes[i] > 2 * poll->total)
            return poll->languages[i];
    return NULL;
}
