#include "jobs/parse/item_draft.h"

#include "app/core/scan.h"
#include "app/core/url.h"
#include "app/core/utf8.h"
#include "jobs/parse/link.h"

enum {
    MOST_ADDITIONS = 500, /* authors, tags and files looked at for one item */
    MADE_UP_TITLE_MAX = 100,
    LONGEST_TYPE = 100,
};

/* clang-format off */
static const struct {
    const char *extension;
    const char *type;
} media_types[] = {
    { ".mp3", "audio/mpeg" }, { ".m4a", "audio/mp4" }, { ".aac", "audio/aac" }, { ".ogg", "audio/ogg" },
    { ".opus", "audio/ogg" }, { ".wav", "audio/wav" }, { ".flac", "audio/flac" }, { ".mp4", "video/mp4" },
    { ".m4v", "video/mp4" }, { ".webm", "video/webm" }, { ".mov", "video/quicktime" },
    { ".m3u8", "application/vnd.apple.mpegurl" },
};

/* What blogs put after an excerpt: how it starts, and words that it goes on to hold. */
static const struct {
    const char *start;
    const char *proof;
} footers[] = {
    { "The post ", " appeared first on " }, { "The post ", " first appeared on " },
    { "Der Beitrag ", " erschien zuerst auf " }, { "L’article ", " est apparu en premier sur " },
    { "La entrada ", " se publicó primero en " }, { "O post ", " apareceu primeiro em " },
    { "L'articolo ", " proviene da " }, { "Het bericht ", " verscheen eerst op " },
    { "Artykuł ", " pochodzi z serwisu " }, { "Сообщение ", " появились сначала на " },
};
/* clang-format on */

static void add_once(const char **list, size_t *count, const char *text)
{
    for (size_t i = 0; text && i < *count; i++)
        if (span_is_fold(span_of(text), list[i]))
            return;
    if (text)
        list[(*count)++] = text;
}

/* "desk@example.org (City desk)", "City desk <desk@example.org>" and "By City desk" are all "City desk". */
static struct span name_in_byline(struct span byline)
{
    const size_t at = scan_offset_of_char(byline, '@');
    const size_t bracket = scan_offset_of_char(byline, '(');
    const size_t angle = scan_offset_of_char(byline, '<');
    if (at > 0 && at < byline.len && byline.data[at - 1] != ' ') {
        if (at < bracket && span_ends_fold(byline, ")") && bracket < byline.len)
            byline = scan_head(span_skip(byline, bracket + 1), byline.len - bracket - 2);
        else if (angle < at || bracket < at)
            byline.len = angle < bracket ? angle : bracket;
        else if (!span_find(byline, " "))
            byline.len = 0;
    }
    return span_trim(span_skip(byline, span_starts_fold(byline, "by ") ? strlen("by ") : 0));
}

void item_draft_add_author(struct item_draft *draft, struct span author)
{
    if (draft->author_count == ITEM_AUTHORS_MAX || ++draft->additions > MOST_ADDITIONS)
        return;
    const struct span name =
        name_in_byline(span_of(html_text_line(draft->scratch, author, TEXT_UNSURE, ITEM_AUTHOR_MAX)));
    if (name.len)
        add_once(draft->authors, &draft->author_count, span_dup(draft->scratch, name));
}

void item_draft_add_tag(struct item_draft *draft, struct span tag)
{
    if (draft->tag_count < ITEM_TAGS_MAX && ++draft->additions <= MOST_ADDITIONS)
        add_once(draft->tags, &draft->tag_count, html_text_line(draft->scratch, tag, TEXT_UNSURE, ITEM_TAG_MAX));
}

static bool is_in_type(char c)
{
    return ascii_is_alnum(c) || c == '/' || c == '-' || c == '+' || c == '.';
}

/* NULL if the file is no audio or video. */
static const char *media_type_of(struct arena *arena, struct span url, struct span type)
{
    if (span_starts_fold(type, "audio/") || span_starts_fold(type, "video/"))
        return span_dup_lower(arena, scan_head(scan_while(&type, is_in_type), LONGEST_TYPE));
    const struct span path = url_split(url).path;
    for (size_t i = 0; i < COUNT_OF(media_types); i++)
        if (span_ends_fold(path, media_types[i].extension))
            return media_types[i].type;
    return NULL;
}

void item_draft_attach(struct item_draft *draft, const char *base, struct picture_offer file, struct span type)
{
    if (++draft->additions > MOST_ADDITIONS)
        return;
    /* The extension comes first, as some systems call every enclosure audio/mpeg. */
    const char *media_type = picture_has_extension(file.url) ? NULL : media_type_of(draft->scratch, file.url, type);
    if (!media_type) {
        if (!type.len || span_starts_fold(type, "image") || picture_has_extension(file.url))
            picture_consider(draft->scratch, &draft->picture, base, file);
        return;
    }
    const char *url = url_normalize(draft->scratch, link_resolve(draft->scratch, base, file.url));
    for (size_t i = 0; i < draft->media_count; i++)
        if (text_equal(draft->media[i].url, url))
            return;
    if (url && draft->media_count < ITEM_MEDIA_MAX)
        draft->media[draft->media_count++] = (struct item_media){ url, media_type };
}

/* Cuts at the footer's last start before its proof: the story's own text may have the same words. */
static struct span without_footer(struct span text, size_t footer)
{
    const size_t proof = scan_offset_of(text, footers[footer].proof);
    for (size_t start = proof; proof < text.len && start-- > 0;)
        if (span_starts(span_skip(text, start), footers[footer].start))
            return span_trim(scan_head(text, start));
    return text;
}

static const char *summary_of(struct arena *scratch, struct item_text source, const char *title)
{
    const char *summary = html_text_line(scratch, source.text, source.kind, ITEM_SUMMARY_MAX);
    for (size_t i = 0; summary && i < COUNT_OF(footers); i++) {
        if (strstr(summary, footers[i].start)) {
            /* A footer holds the title, so its proof may lie that far past the limit. */
            const char *longer = html_text_line(scratch, source.text, source.kind, ITEM_SUMMARY_MAX + ITEM_TITLE_MAX);
            const struct span kept = without_footer(span_of(longer), i);
            summary = kept.len < span_of(longer).len ? utf8_line(scratch, kept, ITEM_SUMMARY_MAX) : summary;
        }
    }
    return title && span_is_fold(span_of(summary), title) ? NULL : summary;
}

static void finish_text(struct item_draft *draft, struct item *item)
{
    struct arena *scratch = draft->scratch;
    item->title = html_text_line(scratch, draft->title.text, draft->title.kind, ITEM_TITLE_MAX);
    item->summary = summary_of(scratch, draft->summary, item->title);
    if (!item->summary)
        item->summary = summary_of(scratch, draft->content, item->title);
    if (!item->title) {
        item->title = utf8_line(scratch, span_of(item->summary), MADE_UP_TITLE_MAX);
        if (text_equal(item->title, item->summary))
            item->summary = NULL;
    }
}

static const char *picture_of(struct item_draft *draft)
{
    const struct item_text *const texts[] = { &draft->summary, &draft->content };
    for (size_t i = 0; i < COUNT_OF(texts) && draft->picture.width < PICTURE_MAIN; i++)
        if (texts[i]->kind != TEXT_PLAIN)
            picture_consider_html(draft->scratch, &draft->picture, texts[i]->base ? texts[i]->base : draft->base,
                                  texts[i]->text);
    return url_normalize(draft->scratch, draft->picture.url);
}

static const char *byline_of(const struct item_draft *draft)
{
    if (draft->author_count == 1)
        return draft->authors[0];
    struct buf byline = buf_in(draft->scratch);
    buf_add_list(&byline, (struct text_list){ draft->authors, draft->author_count }, ", ");
    return byline.len ? utf8_line(draft->scratch, buf_span(&byline), ITEM_AUTHOR_MAX) : NULL;
}

static void copy_lists(struct arena *arena, const struct item_draft *draft, struct item *item)
{
    const char **tags = draft->tag_count ? arena_alloc_array(arena, draft->tag_count, sizeof *tags) : NULL;
    for (size_t i = 0; tags && i < draft->tag_count; i++)
        tags[i] = arena_strdup(arena, draft->tags[i]);
    item->tags = (struct text_list){ tags, tags ? draft->tag_count : 0 };

    struct item_media *media = draft->media_count ? arena_alloc_array(arena, draft->media_count, sizeof *media) : NULL;
    for (size_t i = 0; media && i < draft->media_count; i++)
        media[i] =
            (struct item_media){ arena_strdup(arena, draft->media[i].url), arena_strdup(arena, draft->media[i].type) };
    item->media = media;
    item->media_count = media ? draft->media_count : 0;
}

enum status item_draft_finish(struct arena *arena, struct item_draft *draft, struct item *out)
{
    struct arena *scratch = draft->scratch;
    struct item_text *const texts[] = { &draft->title, &draft->summary, &draft->content };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (!texts[i]->text.len)
            *texts[i] = (struct item_text){ .text = span_of(NULL), .kind = TEXT_PLAIN };
        else if (texts[i]->kind != TEXT_PLAIN)
            texts[i]->text = html_text_unwrap(scratch, texts[i]->text);
    }
    struct item item = { 0 };
    finish_text(draft, &item);
    const char *url =
        url_clean(scratch, link_unwrap(scratch, draft->original_link ? draft->original_link : draft->link));
    if (!item.title && !url && !scratch->failed)
        return ST_NOT_FOUND;

    *out = (struct item){
        .title = arena_strdup(arena, item.title),
        .summary = arena_strdup(arena, item.summary),
        .url = arena_strdup(arena, url),
        .guid = draft->guid.len ? arena_strdup(arena, utf8_line(scratch, draft->guid, ITEM_GUID_MAX)) : NULL,
        .author = arena_strdup(arena, byline_of(draft)),
        .image = arena_strdup(arena, picture_of(draft)),
        .language = arena_strdup(arena, draft->language),
        .published_at = draft->is_dated ? draft->published_at : TIME_NONE,
    };
    const char *link = draft->link ? draft->link : draft->original_link;
    out->link = !url || text_equal(link, url) ? out->url : arena_strdup(arena, link);
    copy_lists(arena, draft, out);
    return scratch->failed ? arena_status(scratch) : arena_status(arena);
}
