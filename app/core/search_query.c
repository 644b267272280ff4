#include "app/core/search_query.h"

#include "app/core/lexeme.h"
#include "app/core/utf8.h"

enum { MOST_STEMS = 32 };

/* Words that must follow one another. One of a script without spaces is a character or a pair, and has no stem. */
struct phrase {
    struct span words[SEARCH_WORDS_MAX];
    bool unspaced[SEARCH_WORDS_MAX];
    size_t count;
};

/* A tsquery that grows as (a | b) & (c). */
struct conjunction {
    struct buf text;
    bool is_open;
};

struct builder {
    struct arena *arena;
    struct conjunction candidates, matches, scoring, nearness;
    size_t words_left;
    size_t wanted_words;
    bool joins_previous; /* after OR */
};

static struct buf *next_part(struct conjunction *conjunction, bool alternative)
{
    buf_add_text(&conjunction->text, !conjunction->is_open ? "(" : alternative ? "|" : ")&(");
    conjunction->is_open = true;
    return &conjunction->text;
}

static const char *finish(struct conjunction *conjunction)
{
    buf_add_char(&conjunction->text, ')');
    return conjunction->is_open ? buf_text(&conjunction->text) : NULL;
}

/* Appends the stems that a word may have in an article whose language is that of `latin`, or with NULL in any. */
static void add_stems(struct builder *builder, struct buf *out, struct span word, bool unspaced, struct stemmer *latin)
{
    struct stemmer *stemmers[MOST_STEMS] = { unspaced ? NULL : latin };
    size_t count = unspaced ? 1 : lexeme_script_stemmers(word, stemmers);
    for (const bool in_any = !count && !latin; in_any && count < MOST_STEMS && stemmer_latin(count); count++)
        stemmers[count] = stemmer_latin(count);

    const char *stems[MOST_STEMS];
    size_t distinct = 0;
    for (size_t i = 0; i < count || i == 0; i++) {
        const struct span stem = stem_word(stemmers[i], word);
        if (span_in_fold(stem, stems, distinct))
            continue;
        buf_add_char(out, distinct ? '|' : '(');
        lexeme_add(out, stem);
        stems[distinct] = span_dup(builder->arena, stem);
        distinct += stems[distinct] != NULL;
    }
    buf_add_char(out, ')');
}

static const char *joined(struct builder *builder, const struct phrase *phrase, const char *operator,
                          struct stemmer * latin)
{
    struct buf text = buf_in(builder->arena);
    for (size_t i = 0; i < phrase->count; i++) {
        buf_add_text(&text, i ? operator : "");
        add_stems(builder, &text, phrase->words[i], phrase->unspaced[i], latin);
    }
    return buf_text(&text);
}

/* We cannot know the query's language, so each reading of it is tied to the languages that read it so. Otherwise
 * "Paris", whose Lithuanian stem is "par", would find golf. */
static void add_readings(struct builder *builder, struct buf *out, const struct phrase *phrase)
{
    const char *readings[MOST_STEMS];
    size_t count = 0;
    bool all_agree = true;
    for (; count < MOST_STEMS && stemmer_latin(count); count++) {
        readings[count] = joined(builder, phrase, "<->", stemmer_latin(count));
        all_agree = all_agree && text_equal(readings[count], readings[0]);
    }
    for (size_t i = 0; i < count; i++) {
        if (text_list_has((struct text_list){ readings, i }, readings[i]))
            continue;
        buf_add_text(out, i ? "|" : "");
        buf_add_text(out, readings[i]);
        for (size_t j = i; !all_agree && j < count; j++) {
            if (text_equal(readings[j], readings[i])) {
                buf_add_text(out, j == i ? "&(" : "|");
                lexeme_add_mark(out, MARK_LANGUAGE, span_of(stemmer_language(stemmer_latin(j))));
            }
        }
        buf_add_text(out, all_agree ? "" : ")");
    }
}

static void add_phrase(struct builder *builder, const struct phrase *phrase, bool excluded)
{
    if (!phrase->count)
        return;
    const bool alternative = builder->joins_previous && !excluded;
    builder->joins_previous = false;
    struct buf *matches = next_part(&builder->matches, alternative);
    buf_add_text(matches, excluded ? "!(" : "(");
    add_readings(builder, matches, phrase);
    buf_add_char(matches, ')');
    if (excluded)
        return;
    const char *all = joined(builder, phrase, "&", NULL);
    buf_add_text(next_part(&builder->candidates, alternative), all);
    buf_add_text(next_part(&builder->nearness, alternative), all);
    buf_add_text(next_part(&builder->scoring, true), joined(builder, phrase, "|", NULL));
    builder->wanted_words += phrase->count;
}

static void append(struct builder *builder, struct phrase *phrase, struct span word, bool unspaced)
{
    const char *copy = builder->words_left ? span_dup(builder->arena, word) : NULL;
    if (!copy)
        return;
    builder->words_left--;
    phrase->unspaced[phrase->count] = unspaced;
    phrase->words[phrase->count++] = span_of(copy);
}

static void append_run(struct builder *builder, struct phrase *phrase, struct span run)
{
    for (; run.len && builder->words_left; run = span_skip(run, lexeme_characters(run, 1).len))
        append(builder, phrase, lexeme_characters(run, 2), true);
}

enum run_kind { RUN_OTHER, RUN_HAN, RUN_HIRAGANA };

static enum run_kind kind_of(struct span run)
{
    int32_t rune = 0;
    utf8_decode(run, &rune);
    if (rune >= 0x3040 && rune <= 0x309F)
        return RUN_HIRAGANA;
    return (rune >= 0x3400 && rune <= 0x9FFF) || rune == 0x3005 || rune >= 0x20000 ? RUN_HAN : RUN_OTHER;
}

/* Chinese and Japanese are typed with no spaces. Most of their words are two characters, and a little hiragana between
 * those is grammar, so such pieces may stand anywhere in the article. */
static void add_loose_run(struct builder *builder, struct span run)
{
    for (struct span rest = run; rest.len && builder->words_left;) {
        const enum run_kind kind = kind_of(rest);
        struct span piece = { rest.data, 0 };
        size_t characters = 0;
        for (; rest.len && kind_of(rest) == kind && (kind != RUN_HAN || characters < 2); characters++) {
            piece.len += lexeme_characters(rest, 1).len;
            rest = span_skip(rest, lexeme_characters(rest, 1).len);
        }
        struct phrase phrase = { 0 };
        if (kind != RUN_HIRAGANA || characters > 2 || piece.len == run.len)
            append_run(builder, &phrase, piece);
        add_phrase(builder, &phrase, false);
    }
}

/* Unless `is_whole`, its runs without spaces are taken apart. "covid-19" stays together either way. */
static void add_text(struct builder *builder, struct span text, bool is_whole, bool excluded)
{
    struct phrase phrase = { 0 };
    struct word_reader reader = { .rest = text };
    for (struct word word; builder->words_left && lexeme_next_word(&reader, &word);) {
        if (word.kind != WORD_UNSPACED) {
            append(builder, &phrase, word.folded, false);
        } else if (is_whole) {
            append_run(builder, &phrase, word.folded);
        } else {
            add_phrase(builder, &phrase, false);
            phrase.count = 0;
            add_loose_run(builder, word.folded);
        }
    }
    add_phrase(builder, &phrase, excluded);
}

/* With the quotation marks, spaces and dashes that phones and other keyboards type made plain. */
static struct span plainly(struct arena *arena, struct span typed)
{
    struct buf plain = buf_in(arena);
    while (typed.len) {
        int32_t rune = ' ';
        const size_t size = utf8_decode(typed, &rune);
        if ((rune >= 0x201C && rune <= 0x201F) || rune == 0xAB || rune == 0xBB || (rune >= 0x300C && rune <= 0x300F))
            rune = '"';
        else if (!size || rune == 0x3000 || rune == 0xA0 || rune < ' ')
            rune = ' ';
        utf8_add(&plain, rune == 0x2212 ? '-' : rune);
        typed = span_skip(typed, size ? size : 1);
    }
    return buf_span(&plain);
}

static void add_typed(struct builder *builder, struct span rest)
{
    bool follows_wanted = false;
    while ((rest = span_trim(rest)).len && builder->words_left) {
        const bool excluded = span_starts(rest, "-");
        rest = span_skip(rest, excluded);
        const bool quoted = span_starts(rest, "\"");
        rest = span_skip(rest, quoted);
        const struct span text = span_cut(&rest, quoted ? "\"" : " ");
        if (span_is(text, "OR") && !quoted && !excluded && follows_wanted && rest.len) {
            builder->joins_previous = true;
            continue;
        }
        const size_t before = builder->wanted_words;
        add_text(builder, text, quoted || excluded || builder->joins_previous || span_starts(rest, "OR "), excluded);
        follows_wanted = builder->wanted_words > before;
    }
    builder->joins_previous = false;
}

static void add_any_marks(struct builder *builder, enum lexeme_mark mark, struct text_list values, bool *has_begun)
{
    for (size_t i = 0; i < values.count; i++, *has_begun = true) {
        lexeme_add_mark(next_part(&builder->candidates, *has_begun), mark, span_of(values.items[i]));
        lexeme_add_mark(next_part(&builder->matches, *has_begun), mark, span_of(values.items[i]));
    }
}

static void add_any(struct builder *builder, const struct search_terms *terms)
{
    bool has_begun = false;
    add_any_marks(builder, MARK_CATEGORY, terms->any_categories, &has_begun);
    add_any_marks(builder, MARK_PUBLISHER, terms->any_publishers, &has_begun);
    for (size_t i = 0; i < terms->any_phrases.count; i++) {
        builder->words_left = SEARCH_WORDS_MAX;
        builder->joins_previous = has_begun;
        add_text(builder, span_of(terms->any_phrases.items[i]), true, false);
        has_begun |= builder->words_left < SEARCH_WORDS_MAX;
    }
}

static void add_filter(struct builder *builder, enum lexeme_mark mark, const char *value)
{
    if (value)
        lexeme_add_mark(next_part(&builder->candidates, false), mark, span_of(value));
}

enum status search_query_make(struct arena *arena, const struct search_terms *terms, struct search_query *out)
{
    const struct conjunction empty = { buf_in(arena), false };
    struct builder builder = { arena, empty, empty, empty, empty, .words_left = SEARCH_WORDS_MAX };
    add_typed(&builder, plainly(arena, span_of(terms->typed)));
    out->has_words = builder.words_left < SEARCH_WORDS_MAX;
    add_any(&builder, terms);
    add_filter(&builder, MARK_PUBLISHER, terms->publisher);
    add_filter(&builder, MARK_CATEGORY, terms->category);
    add_filter(&builder, MARK_REGION, terms->region);
    out->candidates = finish(&builder.candidates);
    out->matches = finish(&builder.matches);
    out->scoring = finish(&builder.scoring);
    out->nearness = builder.wanted_words > 1 ? finish(&builder.nearness) : NULL;
    return arena_status(arena);
}
