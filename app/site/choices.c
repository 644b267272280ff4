#include "app/site/choices.h"

#include "app/core/lexeme.h"

const char *const choice_names[CHOICE_KINDS] = { "topic", "publisher", "word" };

static bool is_same_word(const struct word *wanted, const struct word *found, struct stemmer *stemmer)
{
    if (wanted->kind == WORD_UNSPACED)
        return memmem(found->folded.data, found->folded.len, wanted->folded.data, wanted->folded.len) != NULL;
    if (wanted->folded.data[0] != found->folded.data[0] && (unsigned char)wanted->folded.data[0] < 0x80)
        return false; /* which spares stemming nearly every word */
    struct stemmer *own[SCRIPT_STEMMERS_MAX];
    stemmer = lexeme_script_stemmers(wanted->folded, own) && !stemmer ? own[0] : stemmer ? stemmer : stemmer_for("en");
    char storage[2 * WORD_MAX];
    struct buf stem = buf_over(storage, sizeof storage);
    buf_add_span(&stem, stem_word(stemmer, wanted->folded));
    return span_equal(buf_span(&stem), stem_word(stemmer, found->folded));
}

static bool continues_with(struct span text, struct span phrase, struct stemmer *stemmer)
{
    struct word_reader found = { .rest = text };
    struct word_reader wanted = { .rest = phrase };
    for (struct word want, have; lexeme_next_word(&wanted, &want);)
        if (!lexeme_next_word(&found, &have) || !is_same_word(&want, &have, stemmer))
            return false;
    return true;
}

static bool mentions(const char *text, const char *phrase, struct stemmer *stemmer)
{
    struct word_reader wanted = { .rest = span_of(phrase) };
    struct word_reader found = { .rest = span_of(text) };
    struct word first;
    if (!lexeme_next_word(&wanted, &first))
        return false;
    for (struct word word; lexeme_next_word(&found, &word);)
        if (is_same_word(&first, &word, stemmer) && continues_with(found.rest, wanted.rest, stemmer))
            return true;
    return false;
}

static bool falls_under(const char *choice, enum choice_kind kind, const struct article *article)
{
    int64_t id = 0;
    if (kind == CHOICE_TOPIC)
        return text_list_has(article->categories, choice);
    if (kind == CHOICE_PUBLISHER)
        return span_to_int(span_of(choice), 1, INT64_MAX, &id) && id == article->publisher.id;
    struct stemmer *stemmer = stemmer_for(article->language);
    return mentions(article->title, choice, stemmer) || mentions(article->summary, choice, stemmer);
}

const char *choices_match(struct text_list choices, enum choice_kind kind, const struct article *article)
{
    for (size_t i = 0; i < choices.count; i++)
        if (falls_under(choices.items[i], kind, article))
            return choices.items[i];
    return NULL;
}

bool choices_hide(const struct profile *profile, const struct article *article)
{
    if (!profile)
        return false;
    struct span tag = span_of(article->language);
    struct span language = span_cut(&tag, "-");
    language = span_is(language, "nb") || span_is(language, "nn") ? span_of("no") : language;
    if (language.len && profile->languages.count &&
        !span_in_fold(language, profile->languages.items, profile->languages.count))
        return true;
    for (enum choice_kind kind = CHOICE_TOPIC; kind < CHOICE_KINDS; kind++)
        if (choices_match(profile->muted[kind], kind, article))
            return true;
    return false;
}

bool choices_has_id(struct int_list ids, int64_t id)
{
    for (size_t i = 0; i < ids.count; i++)
        if (ids.items[i] == id)
            return true;
    return false;
}
