#include "app/core/lexeme.h"

#include "app/core/utf8.h"

enum { GAP_BETWEEN_FIELDS = 50 };

/* clang-format off */
static const struct {
    int32_t first, last;
    const char *languages[SCRIPT_STEMMERS_MAX];
} scripts[] = {
    { 0x0370, 0x03FF, { "el" } }, { 0x0400, 0x052F, { "ru", "uk" } }, { 0x0530, 0x058F, { "hy" } },
    { 0x0600, 0x06FF, { "ar", "fa" } }, { 0x0900, 0x097F, { "hi" } }, { 0x0B80, 0x0BFF, { "ta" } },
};
/* clang-format on */

static void add_escaped(struct buf *out, struct span text)
{
    for (size_t i = 0; i < text.len; i++) {
        if (text.data[i] == '\'' || text.data[i] == '\\')
            buf_add_char(out, '\\');
        buf_add_char(out, text.data[i]);
    }
}

void lexeme_add(struct buf *out, struct span text)
{
    buf_add_char(out, '\'');
    add_escaped(out, text);
    buf_add_char(out, '\'');
}

void lexeme_add_mark(struct buf *out, enum lexeme_mark mark, struct span value)
{
    buf_add(out, (const char[]){ '\'', '#', (char)mark }, 3);
    add_escaped(out, value);
    buf_add_char(out, '\'');
}

void lexeme_add_number_mark(struct buf *out, enum lexeme_mark mark, int64_t value)
{
    char storage[24];
    struct buf digits = buf_over(storage, sizeof storage);
    buf_add_int(&digits, value);
    lexeme_add_mark(out, mark, buf_span(&digits));
}

bool lexeme_next_word(struct word_reader *reader, struct word *out)
{
    static const char *const loose_endings[] = { "ها", "هاي", "هايي", "اي", "ي", "ترين" };
    while (words_next(reader, out))
        if ((unsigned char)out->folded.data[0] < 0x80 ||
            !span_in_fold(out->folded, loose_endings, COUNT_OF(loose_endings)))
            return true;
    return false;
}

size_t lexeme_script_stemmers(struct span folded, struct stemmer *out[SCRIPT_STEMMERS_MAX])
{
    int32_t rune = 0;
    size_t count = 0;
    utf8_decode(folded, &rune);
    for (size_t i = 0; i < COUNT_OF(scripts) && rune >= scripts[i].first; i++)
        for (; rune <= scripts[i].last && count < SCRIPT_STEMMERS_MAX && scripts[i].languages[count]; count++)
            out[count] = stemmer_for(scripts[i].languages[count]);
    return count;
}

struct span lexeme_characters(struct span text, size_t count)
{
    struct span head = { text.data, 0 };
    for (int32_t rune = 0; count-- && head.len < text.len;)
        head.len += utf8_decode(span_skip(text, head.len), &rune);
    return head;
}

struct vector {
    struct buf *out;
    struct stemmer *latin[SCRIPT_STEMMERS_MAX];
    size_t latin_count;
    int64_t position;
    const char *weight;
    bool may_be_arabic;
};

static void add_entry(const struct vector *vector, struct span lexeme)
{
    buf_add_char(vector->out, ' ');
    lexeme_add(vector->out, lexeme);
    buf_add_char(vector->out, ':');
    buf_add_int(vector->out, vector->position);
    buf_add_text(vector->out, vector->weight);
}

/* Arabic joins "and", "in" and "to" to the next word. Nothing tells them from a first letter, so it is indexed both
 * ways. */
static void add_without_particle(const struct vector *vector, struct span word)
{
    const bool has_one = span_starts(word, "و") || span_starts(word, "ب") || span_starts(word, "ل");
    if (vector->may_be_arabic && has_one && lexeme_characters(word, 3).len < word.len)
        add_entry(vector, stem_word(stemmer_for("ar"), span_skip(word, lexeme_characters(word, 1).len)));
}

static void add_word(struct vector *vector, const struct word *word)
{
    for (struct span rest = word->folded; word->kind == WORD_UNSPACED && rest.len; vector->position++) {
        const struct span one = lexeme_characters(rest, 1);
        add_entry(vector, one);
        add_entry(vector, lexeme_characters(rest, 2));
        rest = span_skip(rest, one.len);
    }
    if (word->kind == WORD_UNSPACED)
        return;
    struct stemmer *own[SCRIPT_STEMMERS_MAX];
    const size_t own_count = lexeme_script_stemmers(word->folded, own);
    for (size_t i = 0; i < (own_count ? own_count : vector->latin_count); i++)
        add_entry(vector, stem_word(own_count ? own[i] : vector->latin[i], word->folded));
    add_without_particle(vector, word->folded);
    vector->position++;
}

static void add_field(struct vector *vector, const char *text, const char *weight)
{
    struct word_reader reader = { .rest = span_of(text) };
    vector->weight = weight;
    for (struct word word; lexeme_next_word(&reader, &word);)
        add_word(vector, &word);
    vector->position += GAP_BETWEEN_FIELDS;
}

/* Text in an unknown language gets both English's stems and our Slavic ones. */
static void choose_stemmers(struct vector *vector, const char *language)
{
    struct stemmer *own = stemmer_for(language);
    vector->latin[0] = stemmer_for("en");
    vector->latin[1] = stemmer_for("cs");
    vector->latin_count = language ? 1 : 2;
    vector->may_be_arabic = !language || own == stemmer_for("ar");
    for (size_t i = 0; stemmer_latin(i); i++)
        if (stemmer_latin(i) == own)
            vector->latin[0] = own;
}

static void add_mark(struct buf *out, enum lexeme_mark mark, struct span value)
{
    buf_add_char(out, ' ');
    lexeme_add_mark(out, mark, value);
}

void lexeme_add_document(struct buf *out, const struct search_document *document)
{
    struct vector vector = { .out = out, .position = 1 };
    choose_stemmers(&vector, document->language);
    lexeme_add_number_mark(out, MARK_PUBLISHER, document->publisher_id);
    buf_add_char(out, ' ');
    lexeme_add_number_mark(out, MARK_DAY, document->published_at >> DAY_BITS);
    buf_add_char(out, ' ');
    lexeme_add_number_mark(out, MARK_MONTH, document->published_at >> MONTH_BITS);
    for (size_t i = 0; i < vector.latin_count; i++)
        add_mark(out, MARK_LANGUAGE, span_of(stemmer_language(vector.latin[i])));
    for (size_t i = 0; i < document->categories.count; i++)
        add_mark(out, MARK_CATEGORY, span_of(document->categories.items[i]));
    for (size_t i = 0; i < document->regions.count; i++) {
        struct span region = span_of(document->regions.items[i]);
        add_mark(out, MARK_REGION, region);
        add_mark(out, MARK_REGION, span_cut(&region, "-"));
    }
    add_field(&vector, document->title, "A");
    add_field(&vector, document->summary, "C");
    add_field(&vector, document->author, "");
}
