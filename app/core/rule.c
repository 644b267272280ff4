#include "app/core/rule.h"

#include "app/core/category.h"
#include "app/core/url.h"
#include "app/core/utf8.h"
#include "app/core/words.h"

/* Text is folded to its words and marks with a space around each, " covid 19 : what now ", so that a search for
 * " covid " finds whole words. A tag also has TAG_EDGE at both ends. An address keeps its own spacing. */
#define TAG_EDGE '\n'
#define MARKS "!#$%&()+,./:;<=>?@[]{|}"

const char *const rule_field_names[RULE_FIELDS] = { "url", "title", "tag", "author" };

static const char *const labels[] = { "paywalled", "sponsored" };

/* Whether the first and last words are of a script without spaces, where a word may begin anywhere. */
struct edges {
    bool open_start;
    bool open_end;
};

static struct edges add_words(struct buf *out, struct span text)
{
    struct edges edges = { 0 };
    struct word_reader reader = { .rest = text };
    const size_t start = out->len;
    buf_add_char(out, ' ');
    for (const char *at = text.data;;) {
        struct word word;
        const bool more = words_next(&reader, &word);
        for (; at < (more ? word.written.data : text.data + text.len); at++)
            if (*at && strchr(MARKS, *at))
                buf_add(out, (const char[]){ *at, ' ' }, 2);
        if (!more)
            return edges;
        edges.open_end = word.kind == WORD_UNSPACED;
        edges.open_start = out->len == start + 1 ? edges.open_end : edges.open_start;
        buf_add_span(out, word.folded);
        buf_add_char(out, ' ');
        at += word.written.len;
    }
}

static void add_address(struct arena *arena, struct buf *out, struct span address)
{
    struct buf decoded = buf_in(arena);
    url_add_decoded(&decoded, address, false);
    for (struct span rest = buf_span(&decoded); rest.len;) {
        int32_t rune = 0;
        const size_t size = (unsigned char)rest.data[0] < 0x80 ? 0 : utf8_decode(rest, &rune);
        struct word_reader reader = { .rest = { rest.data, size } };
        struct word letter;
        if (!size)
            buf_add_char(out, ascii_lower(rest.data[0]));
        else if (words_next(&reader, &letter))
            buf_add_span(out, letter.folded);
        rest = span_skip(rest, size ? size : 1);
    }
}

static struct span fold_text(struct arena *arena, enum rule_field field, const char *text)
{
    struct buf folded = buf_in(arena);
    if (field == RULE_TAG)
        buf_add_char(&folded, TAG_EDGE);
    if (field == RULE_URL)
        add_address(arena, &folded, span_of(text));
    else
        add_words(&folded, span_of(text));
    if (field == RULE_TAG)
        buf_add_char(&folded, TAG_EDGE);
    return buf_span(&folded);
}

/* One of the pieces that the stars part a pattern into. Beside a star it may begin or end within a word. */
static void add_piece(struct arena *arena, struct buf *out, struct span piece, bool is_first, bool is_last, bool is_tag)
{
    struct buf words = buf_in(arena);
    const struct edges edges = add_words(&words, piece);
    struct span folded = buf_span(&words);
    if (folded.len < 2)
        return;
    if (is_first && is_tag)
        buf_add_char(out, TAG_EDGE);
    else if (edges.open_start || (!is_first && piece.data[0] != ' '))
        folded = span_skip(folded, 1);
    if (!(is_last && is_tag) && (edges.open_end || (!is_last && piece.data[piece.len - 1] != ' ')))
        folded.len--;
    buf_add_span(out, folded);
    if (is_last && is_tag)
        buf_add_char(out, TAG_EDGE);
}

static struct span fold_pattern(struct arena *arena, enum rule_field field, const char *pattern)
{
    if (field == RULE_URL) { /* a site may move to https, or drop its "www" */
        const char *scheme_end = span_starts_fold(span_of(pattern), "http") ? strstr(pattern, "://") : NULL;
        pattern = scheme_end ? scheme_end + strlen("://") : pattern;
        return fold_text(arena, field, pattern + (span_starts_fold(span_of(pattern), "www.") ? strlen("www.") : 0));
    }
    struct buf folded = buf_in(arena);
    for (const char *at = pattern;; at++) {
        const struct span piece = { at, strcspn(at, "*") };
        at += piece.len;
        add_piece(arena, &folded, piece, piece.data == pattern, !*at, field == RULE_TAG);
        if (!*at)
            return buf_span(&folded);
        buf_add_char(&folded, '*');
    }
}

static bool matches(struct span pattern, struct span text)
{
    while (pattern.len) {
        const struct span piece = span_cut(&pattern, "*");
        const char *found = memmem(text.data, text.len, piece.data, piece.len);
        if (!found)
            return false;
        const bool shares_space = piece.len && piece.data[piece.len - 1] == ' ';
        text = span_skip(text, (size_t)(found - text.data) + piece.len - shares_space);
    }
    return true;
}

static enum status check_pattern(struct arena *arena, enum rule_field field, const char **pattern)
{
    if (strlen(*pattern) > RULE_PATTERN_MAX)
        return status_fail(ST_INVALID, "the %s pattern is over %d bytes", rule_field_names[field], RULE_PATTERN_MAX);
    *pattern = utf8_line(arena, span_of(*pattern), RULE_PATTERN_MAX);
    struct word_reader reader = { .rest = fold_pattern(arena, field, *pattern ? *pattern : "") };
    if (!words_next(&reader, &(struct word){ 0 }) && arena_status(arena) == ST_OK)
        return status_fail(ST_INVALID, "the %s pattern needs a letter or a digit", rule_field_names[field]);
    return arena_status(arena);
}

static enum status check_action(struct text_list extra_categories, struct rule *rule)
{
    if (rule->drops == (rule->category || rule->label))
        return status_fail(ST_INVALID, "a rule either drops an article, or gives it a category or a label");
    if (rule->label) {
        if (!span_in_fold(span_of(rule->label), labels, COUNT_OF(labels)))
            return status_fail(ST_INVALID, "the label must be paywalled or sponsored, not \"%s\"", rule->label);
        rule->label = labels[span_is_fold(span_of(rule->label), labels[1])];
    }
    if (span_is_fold(span_of(rule->category), CATEGORY_GENERAL))
        return status_fail(ST_INVALID, "a rule cannot give \"general\", which is for articles that have no category");
    return rule->category ? category_parse(extra_categories, span_of(rule->category), &rule->category) : ST_OK;
}

enum status rule_check(struct arena *arena, struct text_list extra_categories, struct rule *rule)
{
    bool has_condition = rule->publisher_id;
    for (enum rule_field field = 0; field < RULE_FIELDS; field++) {
        const enum status st = rule->patterns[field] ? check_pattern(arena, field, &rule->patterns[field]) : ST_OK;
        if (st != ST_OK)
            return st;
        has_condition = has_condition || rule->patterns[field];
    }
    if (!has_condition)
        return status_fail(ST_INVALID, "a rule needs a url, title, tag, author or publisher to match");
    return check_action(extra_categories, rule);
}

enum status rule_set_make(struct arena *arena, const struct rule *rules, size_t count, struct rule_set *out)
{
    struct span *folded = arena_alloc_array(arena, count, RULE_FIELDS * sizeof *folded);
    for (size_t i = 0; folded && i < count; i++)
        for (enum rule_field field = 0; field < RULE_FIELDS; field++)
            if (rules[i].patterns[field])
                folded[i * RULE_FIELDS + field] = fold_pattern(arena, field, rules[i].patterns[field]);
    *out = (struct rule_set){ rules, folded, folded ? count : 0 };
    return arena_status(arena);
}

/* A field's texts, which are folded when a rule first asks for them. */
struct field_texts {
    struct text_list written;
    struct span *folded;
};

static bool field_matches(struct arena *arena, enum rule_field field, struct field_texts *texts, struct span pattern)
{
    if (!texts->folded && texts->written.count) {
        texts->folded = arena_alloc_array(arena, texts->written.count, sizeof *texts->folded);
        for (size_t i = 0; texts->folded && i < texts->written.count; i++)
            texts->folded[i] = fold_text(arena, field, texts->written.items[i]);
    }
    for (size_t i = 0; texts->folded && i < texts->written.count; i++)
        if (matches(pattern, texts->folded[i]))
            return true;
    return false;
}

struct rule_verdict rule_set_judge(struct arena *arena, const struct rule_set *set, const struct rule_subject *subject)
{
    struct field_texts texts[RULE_FIELDS] = {
        [RULE_URL].written = { &subject->url, 1 },
        [RULE_TITLE].written = { &subject->title, 1 },
        [RULE_TAG].written = subject->tags,
        [RULE_AUTHOR].written = { &subject->author, 1 },
    };
    struct rule_verdict verdict = { 0 };
    bool paywalled = false, sponsored = false;
    for (size_t i = 0; i < set->count; i++) {
        const struct rule *rule = &set->rules[i];
        bool holds = !rule->publisher_id || rule->publisher_id == subject->publisher_id;
        for (enum rule_field field = 0; holds && field < RULE_FIELDS; field++)
            if (rule->patterns[field])
                holds = field_matches(arena, field, &texts[field], set->folded[i * RULE_FIELDS + field]);
        if (!holds)
            continue;
        verdict.matched = true;
        verdict.dropped_by = rule->drops ? rule->id : verdict.dropped_by;
        categories_add(&verdict.categories, rule->category);
        paywalled = paywalled || text_equal(rule->label, labels[0]);
        sponsored = sponsored || text_equal(rule->label, labels[1]);
    }
    verdict.labels = (struct text_list){ labels + !paywalled, (size_t)paywalled + sponsored };
    return verdict;
}
