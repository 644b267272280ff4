#include "app/core/words.h"

#include <utf8proc.h>

#include "app/core/utf8.h"

enum rune_class { RUNE_OTHER, RUNE_LETTER, RUNE_DIGIT, RUNE_MARK, RUNE_UNSPACED };

struct rune {
    int32_t value;
    size_t size;
    enum rune_class class;
};

struct rune_range {
    int32_t first, last;
};

/* clang-format off */
static const struct rune_range unspaced[] = {
    { 0x0E00, 0x0EFF }, { 0x1000, 0x109F }, { 0x1780, 0x17FF }, { 0x3005, 0x3007 }, { 0x3040, 0x30FF },
    { 0x3400, 0x9FFF }, { 0xAC00, 0xD7AF }, { 0xF900, 0xFAFF }, { 0xFF66, 0xFF9F }, { 0x20000, 0x323AF },
};

/* Marks that people leave out. In the scripts of India, say, a mark is a vowel, and stays. */
static const struct rune_range optional_marks[] = {
    { 0x0300, 0x036F }, { 0x0591, 0x05C7 }, { 0x0610, 0x061A }, { 0x0640, 0x0640 }, { 0x064B, 0x065F },
    { 0x0670, 0x0670 }, { 0xFE00, 0xFE0F },
};

/* What Unicode does not take apart, or takes apart too far. Arabic and Persian keyboards differ in yeh and kaf. */
static const struct { int32_t rune; const char *folded; } spellings[] = {
    { 0x00E6, "ae" }, { 0x00F0, "d" }, { 0x00F8, "o" }, { 0x00FE, "th" }, { 0x0111, "d" }, { 0x0131, "i" },
    { 0x0142, "l" }, { 0x0153, "oe" }, { 0x0439, "\u0439" }, { 0x0629, "\u0647" }, { 0x0649, "\u064A" },
    { 0x0671, "\u0627" }, { 0x06A9, "\u0643" }, { 0x06C0, "\u0647" }, { 0x06CC, "\u064A" },
};
/* clang-format on */

static bool is_in(const struct rune_range *ranges, size_t count, int32_t rune)
{
    for (size_t i = 0; i < count && rune >= ranges[i].first; i++)
        if (rune <= ranges[i].last)
            return true;
    return false;
}

static enum rune_class class_of(int32_t rune)
{
    const utf8proc_category_t category = utf8proc_category(rune);
    const bool is_letter = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
    const bool is_mark = (category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME) || rune == 0xAD;
    if ((is_letter || is_mark) && is_in(unspaced, COUNT_OF(unspaced), rune))
        return RUNE_UNSPACED;
    return is_letter ? RUNE_LETTER : is_mark ? RUNE_MARK : category == UTF8PROC_CATEGORY_ND ? RUNE_DIGIT : RUNE_OTHER;
}

static inline struct rune peek(struct span text)
{
    if (!text.len)
        return (struct rune){ 0, 0, RUNE_OTHER };
    const char c = text.data[0];
    if ((unsigned char)c < 0x80)
        return (struct rune){ c, 1, ascii_is_letter(c) ? RUNE_LETTER : ascii_is_digit(c) ? RUNE_DIGIT : RUNE_OTHER };
    int32_t value = 0;
    const size_t size = utf8_decode(text, &value);
    return size ? (struct rune){ value, size, class_of(value) } : (struct rune){ 0, 1, RUNE_OTHER };
}

static void add_folded(struct buf *out, int32_t rune)
{
    if (rune >= 0x0660 && rune <= 0x0DEF && utf8proc_category(rune) == UTF8PROC_CATEGORY_ND) {
        buf_add_char(out, (char)('0' + (rune - (rune >= 0x0966 ? 6 : 0)) % 16)); /* Indic zeros end in 6 */
        return;
    }
    rune = utf8proc_tolower(rune);
    for (size_t i = 0; i < COUNT_OF(spellings) && rune >= spellings[i].rune; i++) {
        if (rune == spellings[i].rune) {
            buf_add_text(out, spellings[i].folded);
            return;
        }
    }
    int32_t parts[18]; /* the most that Unicode makes of one */
    const utf8proc_ssize_t count = utf8proc_decompose_char(
        rune, parts, COUNT_OF(parts), UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE, NULL);
    for (utf8proc_ssize_t i = 0; i < count && (size_t)i < COUNT_OF(parts); i++)
        if (parts[i] > ' ' && !is_in(optional_marks, COUNT_OF(optional_marks), parts[i]))
            utf8_add(out, parts[i]);
}

static bool is_separator_in_number(struct span rest)
{
    return (span_starts(rest, ",") || span_starts(rest, ".")) && peek(span_skip(rest, 1)).class == RUNE_DIGIT;
}

static struct span without_possessive(struct span rest)
{
    const struct rune mark = peek(rest);
    if (mark.value != '\'' && mark.value != 0x2019)
        return rest;
    const struct span after = span_skip(rest, mark.size);
    return span_starts_fold(after, "s") && peek(span_skip(after, 1)).class == RUNE_OTHER ? span_skip(after, 1) : rest;
}

static void read_spaced(struct word_reader *reader, struct word *out)
{
    struct buf folded = buf_over(reader->storage, sizeof reader->storage);
    struct span rest = reader->rest;
    out->kind = WORD_NUMBER;
    for (struct rune rune = peek(rest); rune.class != RUNE_UNSPACED; rune = peek(rest)) {
        if (rune.class == RUNE_OTHER && (out->kind != WORD_NUMBER || !is_separator_in_number(rest)))
            break;
        if (rune.class == RUNE_LETTER)
            out->kind = WORD_LETTERS;
        if (rune.size > 1)
            add_folded(&folded, rune.value);
        else if (rune.class != RUNE_OTHER)
            buf_add_char(&folded, ascii_lower((char)rune.value));
        rest = span_skip(rest, rune.size);
    }
    out->written.len = reader->rest.len - rest.len;
    out->folded = buf_span(&folded);
    reader->rest = without_possessive(rest);
}

static void read_unspaced(struct word_reader *reader, struct word *out)
{
    for (struct rune rune = peek(reader->rest); rune.class == RUNE_UNSPACED; rune = peek(reader->rest)) {
        out->written.len += rune.size;
        reader->rest = span_skip(reader->rest, rune.size);
    }
    out->kind = WORD_UNSPACED;
    out->folded = out->written;
}

bool words_next(struct word_reader *reader, struct word *out)
{
    while (reader->rest.len) {
        const struct rune first = peek(reader->rest);
        if (first.class == RUNE_OTHER || first.class == RUNE_MARK) {
            reader->rest = span_skip(reader->rest, first.size);
            continue;
        }
        *out = (struct word){
            .written = { reader->rest.data, 0 },
            .capitalised = first.size == 1 ? first.value >= 'A' && first.value <= 'Z' : utf8proc_isupper(first.value),
        };
        if (first.class == RUNE_UNSPACED)
            read_unspaced(reader, out);
        else
            read_spaced(reader, out);
        if (out->folded.len)
            return true;
    }
    return false;
}
