#include "app/site/profile_edit.h"

#include <inttypes.h>

#include "app/core/url.h"
#include "app/core/utf8.h"
#include "app/core/words.h"
#include "app/http/query.h"
#include "app/site/choices.h"

enum { LONGEST_WORDS = 60, MOST_LANGUAGES = 40 };

/* What a request has named. Each edit uses some of it. */
struct subject {
    struct arena *arena;
    enum choice_kind kind;
    const char *choice;
    int64_t article_id;
    struct article article;
    double signal;
    struct text_list languages;
    bool is_on;
};

/* With `text` last if `keep`, and otherwise without it. */
static struct text_list with_text(struct arena *arena, struct text_list list, const char *text, bool keep)
{
    const char **items = arena_alloc_array(arena, list.count + 1, sizeof *items);
    size_t count = 0;
    for (size_t i = 0; items && i < list.count; i++)
        if (!span_is_fold(span_of(text), list.items[i]))
            items[count++] = list.items[i];
    if (items && keep)
        items[count++] = text;
    return (struct text_list){ items, count };
}

/* The same with `id` first. */
static struct int_list with_id(struct arena *arena, struct int_list list, int64_t id, bool keep)
{
    int64_t *items = arena_alloc_array(arena, list.count + 1, sizeof *items);
    size_t count = 0;
    if (items && keep)
        items[count++] = id;
    for (size_t i = 0; items && i < list.count; i++)
        if (list.items[i] != id)
            items[count++] = list.items[i];
    return (struct int_list){ items, count };
}

static enum status choose(struct text_list choices[CHOICE_KINDS], const struct subject *subject)
{
    const size_t most = subject->kind == CHOICE_WORD ? CHOSEN_WORDS_MAX : CHOSEN_MAX;
    choices[subject->kind] = with_text(subject->arena, choices[subject->kind], subject->choice, subject->is_on);
    if (choices[subject->kind].count > most)
        return status_fail(ST_INVALID, "%s: the list is full at %zu; remove one first", choice_names[subject->kind],
                           most);
    return ST_OK;
}

static enum status apply_follow(struct profile *profile, const void *context)
{
    const struct subject *subject = context;
    if (subject->is_on)
        profile->muted[subject->kind] =
            with_text(subject->arena, profile->muted[subject->kind], subject->choice, false);
    return choose(profile->followed, subject);
}

static enum status apply_mute(struct profile *profile, const void *context)
{
    return choose(profile->muted, context);
}

static enum status apply_signal(struct profile *profile, const void *context)
{
    const struct subject *subject = context;
    if (profile->learns)
        taste_learn(&profile->taste, subject->article.categories, subject->article.publisher.id, subject->signal);
    return ST_OK;
}

static enum status apply_click(struct profile *profile, const void *context)
{
    const struct subject *subject = context;
    if (!profile->learns || choices_has_id(profile->opened, subject->article.story_id))
        return ST_OK;
    profile->opened = with_id(subject->arena, profile->opened, subject->article.story_id, true);
    profile->opened.count -= profile->opened.count > OPENED_MAX;
    return apply_signal(profile, subject);
}

static enum status apply_save(struct profile *profile, const void *context)
{
    const struct subject *subject = context;
    const bool is_new = subject->is_on && !choices_has_id(profile->saved, subject->article_id);
    profile->saved = with_id(subject->arena, profile->saved, subject->article_id, subject->is_on);
    if (profile->saved.count > SAVED_MAX)
        return status_fail(ST_INVALID, "article: the list is full at %d; remove one first", SAVED_MAX);
    return is_new ? apply_signal(profile, subject) : ST_OK;
}

static enum status apply_languages(struct profile *profile, const void *context)
{
    profile->languages = ((const struct subject *)context)->languages;
    return ST_OK;
}

static enum status apply_forget(struct profile *profile, const void *context)
{
    (void)context;
    profile->taste.count = profile->opened.count = 0;
    return ST_OK;
}

static enum status apply_learning(struct profile *profile, const void *context)
{
    profile->learns = ((const struct subject *)context)->is_on;
    return ST_OK;
}

/* Reads whichever of topic, publisher and word is given. *value is NULL if none is. */
static enum status profile_read_choice(const struct request *req, struct span form, enum choice_kind *kind,
                                       const char **value)
{
    enum status st = ST_OK;
    *value = NULL;
    for (enum choice_kind each = CHOICE_TOPIC; st == ST_OK && !*value && each < CHOICE_KINDS; each++) {
        *kind = each;
        st = query_text(req->arena, form, choice_names[each], value);
    }
    if (st != ST_OK || !*value)
        return st;
    if (*kind == CHOICE_TOPIC)
        return category_parse(req->settings->site.extra_categories, span_of(*value), value);
    if (*kind == CHOICE_PUBLISHER) {
        int64_t id = 0;
        st = query_int(req->arena, form, "publisher", 1, INT64_MAX, &id);
        *value = arena_printf(req->arena, "%" PRId64, id);
        return st;
    }
    *value = utf8_line(req->arena, span_of(*value), LONGEST_WORDS);
    if (!words_next(&(struct word_reader){ .rest = span_of(*value) }, &(struct word){ 0 }))
        return status_fail(ST_INVALID, "word must have a letter or a digit in it");
    return ST_OK;
}

static enum status read_choice(const struct request *req, struct span form, struct subject *out)
{
    const enum status st = profile_read_choice(req, form, &out->kind, &out->choice);
    return st == ST_OK && !out->choice ? status_fail(ST_INVALID, "topic, publisher or word is required") : st;
}

static enum status load_article(const struct request *req, struct subject *out)
{
    struct article_page found;
    const enum status st =
        article_list(req->stores->primary, req->arena, (struct int_list){ &out->article_id, 1 }, &found);
    if (st != ST_OK || !found.count)
        return st == ST_OK ? status_fail(ST_NOT_FOUND, "there is no article %" PRId64, out->article_id) : st;
    out->article = found.items[0];
    return ST_OK;
}

static enum status read_article(const struct request *req, struct span form, struct subject *out)
{
    const enum status st = query_int(req->arena, form, "article", 1, INT64_MAX, &out->article_id);
    if (st == ST_OK && !out->article_id)
        return status_fail(ST_INVALID, "article is required");
    out->signal = SIGNAL_SAVE;
    return st == ST_OK && out->is_on ? load_article(req, out) : st;
}

static enum status read_signal(const struct request *req, struct span form, struct subject *out)
{
    const char *kind = NULL;
    int64_t seconds = 0;
    enum status st = query_text(req->arena, form, "kind", &kind);
    if (st == ST_OK)
        st = query_int(req->arena, form, "seconds", 0, INT32_MAX, &seconds);
    if (st == ST_OK && !text_equal(kind, "read") && !text_equal(kind, "share") && !text_equal(kind, "like"))
        return status_fail(ST_INVALID, "kind must be read, share or like");
    if (st == ST_OK)
        st = read_article(req, form, out);
    out->signal = text_equal(kind, "read")   ? taste_reading_signal(seconds)
                  : text_equal(kind, "like") ? SIGNAL_LIKE
                                             : SIGNAL_SHARE;
    return st;
}

static enum status read_languages(const struct request *req, struct span form, struct subject *out)
{
    enum status st = ST_OK;
    while (st == ST_OK && form.len) { /* check boxes repeat their name */
        const char *code = NULL;
        st = query_text(req->arena, span_cut(&form, "&"), "language", &code);
        if (!code)
            continue;
        const size_t len = strlen(code);
        if (len < 2 || len > 3 || strspn(code, "abcdefghijklmnopqrstuvwxyz") != len ||
            out->languages.count == MOST_LANGUAGES)
            return status_fail(ST_INVALID, "language must be a code such as en, and at most %d may be given",
                               MOST_LANGUAGES);
        out->languages = with_text(req->arena, out->languages, code, true);
    }
    return st;
}

/* clang-format off */
static const struct {
    const char *name;
    enum status (*read)(const struct request *req, struct span form, struct subject *out);
    enum status (*apply)(struct profile *profile, const void *context);
    bool is_on;
} edits[] = {
    { "follow",    read_choice,    apply_follow,    true },
    { "unfollow",  read_choice,    apply_follow,    false },
    { "mute",      read_choice,    apply_mute,      true },
    { "unmute",    read_choice,    apply_mute,      false },
    { "save",      read_article,   apply_save,      true },
    { "unsave",    read_article,   apply_save,      false },
    { "languages", read_languages, apply_languages, true },
    { "signal",    read_signal,    apply_signal,    true },
    { "learn",     NULL,           apply_learning,  true },
    { "pause",     NULL,           apply_learning,  false },
    { "forget",    NULL,           apply_forget,    false },
};
/* clang-format on */

static const char *choice_as_query(const struct subject *subject)
{
    struct buf query = buf_in(subject->arena);
    buf_printf(&query, "%s=", choice_names[subject->kind]);
    url_add_encoded(&query, span_of(subject->choice));
    return buf_text(&query);
}

enum status profile_edit_read(const struct request *req, struct span name, struct span form, struct profile_edit *out)
{
    size_t at = 0;
    while (at < COUNT_OF(edits) && !span_is(name, edits[at].name))
        at++;
    if (at == COUNT_OF(edits))
        return status_fail(ST_NOT_FOUND, "there is nothing at this address");
    struct subject *subject = arena_alloc(req->arena, sizeof *subject);
    if (!subject)
        return arena_status(req->arena);
    *subject = (struct subject){ .arena = req->arena, .is_on = edits[at].is_on };
    const enum status st = edits[at].read ? edits[at].read(req, form, subject) : ST_OK;
    /* A signal is nothing that the reader asked for, so it makes no profile. */
    const bool is_asked_for = edits[at].apply != apply_signal;
    *out =
        (struct profile_edit){ .change = { edits[at].apply, subject, is_asked_for && subject->is_on, is_asked_for } };
    if (st == ST_OK && span_is(name, "mute"))
        out->undo = choice_as_query(subject);
    return st;
}

enum status profile_edit_for_click(const struct request *req, int64_t article_id, struct profile_change *out)
{
    struct subject *subject = arena_alloc(req->arena, sizeof *subject);
    if (!subject)
        return arena_status(req->arena);
    *subject = (struct subject){ .arena = req->arena, .article_id = article_id, .signal = SIGNAL_CLICK };
    *out = (struct profile_change){ .apply = apply_click, .context = subject };
    return load_article(req, subject);
}
