#include "jobs/parse/headline.h"

#include <utf8proc.h>

#include "app/core/scan.h"
#include "app/core/utf8.h"

enum {
    LONGEST_LABEL = 60, /* bytes, of a site's or section's name */
    SPARE_LETTERS = 12, /* that a site's name may have beyond the one that we know: "The ... Online" */
    SHORTEST_NAME = 3,
};

/* A headline may well hold a dash or a colon, but hardly ever a bar. */
static const struct separator {
    const char *text;
    bool is_bar;
} separators[] = {
    { " | ", true },  { "｜", true },   { "|", true },    { " :: ", true }, { " » ", false }, { " - ", false },
    { " – ", false }, { " — ", false }, { " · ", false }, { " • ", false }, { " / ", false }, { " -- ", false },
    { ": ", false },  { "：", false },  { "_", false },   { "-", false },   { "－", false },
};

/* Takes the next letter or digit, in lower case and without its accent; 0 at the end. */
static int32_t take_letter(struct span *rest)
{
    while (rest->len) {
        int32_t rune = 0;
        const size_t len = utf8_decode(*rest, &rune);
        scan_take(rest, len ? len : 1);
        const utf8proc_category_t category = len ? utf8proc_category(rune) : UTF8PROC_CATEGORY_CN;
        if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_NO)
            continue;
        int32_t parts[8] = { rune };
        if (rune >= 0xC0 && rune < 0x250)
            utf8proc_decompose_char(rune, parts, COUNT_OF(parts), UTF8PROC_DECOMPOSE, NULL);
        return utf8proc_tolower(parts[0]);
    }
    return 0;
}

bool headline_same(struct span a, struct span b)
{
    bool has_letters = false;
    for (;; has_letters = true) {
        const int32_t letter = take_letter(&a);
        if (letter != take_letter(&b))
            return false;
        if (!letter)
            return has_letters;
    }
}

static struct span letters_of(struct span text, struct buf *out)
{
    for (int32_t letter = take_letter(&text); letter; letter = take_letter(&text))
        utf8_add(out, letter);
    return buf_text(out) ? buf_span(out) : span_of(NULL);
}

/* "Reef Times" for "The Reef Times" or "reeftimes.example". Strictly, only "The" or a domain's ending may differ. */
static bool is_like_name(struct span label, struct span name, bool strictly)
{
    char label_storage[2 * LONGEST_LABEL], name_storage[8 * LONGEST_LABEL];
    struct buf label_buf = buf_over(label_storage, sizeof label_storage);
    struct buf name_buf = buf_over(name_storage, sizeof name_storage);
    const struct span a = letters_of(span_skip(label, span_starts_fold(label, "the ") ? 4 : 0), &label_buf);
    const struct span b = letters_of(span_skip(name, span_starts_fold(name, "the ") ? 4 : 0), &name_buf);
    if (a.len && span_equal(a, b))
        return true;
    if (strictly || a.len < SHORTEST_NAME || b.len < SHORTEST_NAME)
        return false;
    return a.len < b.len ? span_starts(b, a.data)
                         : a.len <= b.len + SPARE_LETTERS && (span_starts(a, b.data) || span_ends_fold(a, b.data));
}

static bool names_site(const struct headline_clues *clues, struct span label, bool strictly)
{
    if (label.len > LONGEST_LABEL)
        return false;
    for (size_t i = 0; i < clues->site_names.count; i++)
        if (is_like_name(label, span_of(clues->site_names.items[i]), strictly))
            return true;
    struct span domain = clues->domain;
    return is_like_name(label, domain, true) || is_like_name(label, span_cut(&domain, "."), strictly);
}

/* Whether the page gives `part` as a headline by itself. */
static bool is_confirmed(const struct headline_clues *clues, struct span part, bool by_heading_only)
{
    for (size_t i = 0; i < clues->headings.count; i++)
        if (headline_same(part, span_of(clues->headings.items[i])))
            return true;
    for (size_t i = 0; i < clues->stated.count && !by_heading_only; i++)
        if (headline_same(part, span_of(clues->stated.items[i])))
            return true;
    return false;
}

/* What is left of `title` without the label on one side of a separator; all of it if neither side is a label. */
static struct span cut_at(const struct headline_clues *clues, struct span title, size_t at,
                          const struct separator *separator)
{
    const struct span left = span_trim(scan_head(title, at));
    const struct span right = span_trim(span_skip(title, at + strlen(separator->text)));
    const bool is_colon = span_find(span_of(separator->text), ":") && !separator->is_bar;
    /* In English a bare hyphen or underscore joins words; in Chinese it parts them. */
    const bool is_bare = !separator->is_bar && !separator->text[1];
    if (!left.len || !right.len || (is_bare && scan_is_ascii(left.data[left.len - 1])))
        return title;
    const bool is_shown_whole = is_confirmed(clues, title, true);
    if (names_site(clues, right, is_colon || is_shown_whole))
        return left;
    /* "Reef Times: we were wrong" may be the headline, if the page shows it so. */
    if (names_site(clues, left, !separator->is_bar) && !is_shown_whole)
        return right;
    if (is_colon || is_shown_whole)
        return title;
    if (right.len < left.len + LONGEST_LABEL / 4 && is_confirmed(clues, left, false) && !names_site(clues, left, false))
        return left;
    return separator->is_bar && left.len < right.len && is_confirmed(clues, right, false) ? right : title;
}

static struct span cut_once(const struct headline_clues *clues, struct span title)
{
    for (size_t at = title.len; at-- > 0;) {
        for (size_t i = 0; i < COUNT_OF(separators); i++) {
            if (title.data[at] != separators[i].text[0] || !span_starts(span_skip(title, at), separators[i].text))
                continue;
            const struct span rest = cut_at(clues, title, at, &separators[i]);
            if (rest.len < title.len)
                return rest;
        }
    }
    return title;
}

static struct span without_labels(const struct headline_clues *clues, struct span title)
{
    enum { MOST_LABELS = 4 };
    for (size_t i = 0; i < MOST_LABELS; i++)
        title = cut_once(clues, title);
    return names_site(clues, title, true) ? span_of(NULL) : title;
}

/* With nothing else to go by, the longest part between bars, less a short label after a dash. */
static struct span guess_from_tab(struct span tab, bool has_lost_label)
{
    struct span longest = span_of(NULL);
    for (struct span rest = tab; rest.len;) {
        const struct span part = span_trim(span_cut(&rest, "|"));
        longest = part.len > longest.len ? part : longest;
    }
    for (size_t at = longest.len; !has_lost_label && longest.len == tab.len && at-- > 2 * tab.len / 3;) {
        const struct span tail = span_skip(tab, at);
        if (span_starts(tail, " - ") || span_starts(tail, " – ") || span_starts(tail, " — "))
            return scan_head(tab, at);
    }
    return longest;
}

struct span headline_choose(const struct headline_clues *clues)
{
    struct span first = span_of(NULL);
    for (size_t i = 0; i < clues->stated.count; i++) {
        const struct span title = without_labels(clues, span_of(clues->stated.items[i]));
        if (is_confirmed(clues, title, true))
            return title;
        first = first.len ? first : title;
    }
    if (first.len)
        return first;

    const struct span tab = without_labels(clues, span_of(clues->tab));
    const struct span heading = span_of(clues->main_heading);
    if (is_confirmed(clues, tab, true))
        return tab;
    const struct span guess = guess_from_tab(tab, tab.len < span_of(clues->tab).len);
    /* A heading that is a lesser part of the tab's title is the site's or the section's name. */
    const bool is_label =
        heading.len && span_find(span_of(clues->tab), clues->main_heading) && !span_find(guess, clues->main_heading);
    if (heading.len && !is_label && !names_site(clues, heading, true) && 2 * heading.len >= guess.len)
        return heading;
    return guess.len ? guess : span_of(clues->tab);
}
