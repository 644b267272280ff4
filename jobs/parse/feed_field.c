#include "jobs/parse/feed_field.h"

#include "app/core/scan.h"
#include "jobs/parse/language.h"
#include "jobs/parse/link.h"

enum { RANK_PERMALINK = 1, RANK_OTHER_FORMAT = 2, RANK_GUEST = 3 };

static bool is_prose(enum feed_field field)
{
    return field == FIELD_TITLE || field == FIELD_SUMMARY || field == FIELD_CONTENT;
}

static struct span first_value(const struct xml_element *element, const char *names)
{
    for (size_t i = 0; i < element->attribute_count; i++) {
        const struct xml_attribute attribute = xml_attribute_at(element, i);
        if (span_trim(attribute.value).len && scan_has_word(span_of(names), attribute.name))
            return span_trim(attribute.value);
    }
    return span_of(NULL);
}

void feed_field_offer_link(struct feed_fields *fields, const char *base, struct span address, int rank)
{
    struct feed_build *build = fields->build;
    if (!fields->in_item) {
        if (!build->feed.home_url)
            build->feed.home_url = link_resolve(build->arena, base, address);
        return;
    }
    const char *link = rank > fields->item_ranks[FIELD_LINK] ? link_resolve(&build->scratch, base, address) : NULL;
    if (link) {
        build->draft.link = link;
        fields->item_ranks[FIELD_LINK] = rank;
    }
}

static void offer_file(struct feed_fields *fields, struct picture_offer file)
{
    struct item_draft *draft = &fields->build->draft;
    file.role = fields->field == FIELD_THUMBNAIL ? PICTURE_THUMBNAIL
                : fields->field == FIELD_COVER   ? PICTURE_COVER
                                                 : PICTURE_MAIN;
    if (fields->field == FIELD_FILE)
        item_draft_attach(draft, fields->base, file, fields->type);
    else
        picture_consider(draft->scratch, &draft->picture, fields->base, file);
}

/* These return whether the element's text is wanted too. */

static bool open_file(struct feed_fields *fields, const struct xml_element *element)
{
    const struct span address = first_value(element, "url href resource src");
    fields->type = xml_value(element, "type");
    if (!fields->type.len)
        fields->type = xml_value(element, "medium");
    if (address.len) {
        offer_file(fields, (struct picture_offer){ .url = address,
                                                   .width = xml_value(element, "width"),
                                                   .height = xml_value(element, "height") });
        return false;
    }
    fields->type = span_of(span_dup(&fields->build->scratch, fields->type));
    return !span_is_fold(element->name, "content"); /* which holds a player and thumbnails instead */
}

static void note_websub(const struct feed_fields *fields, struct span relation, struct span address)
{
    struct feed_build *build = fields->build;
    if (!build->feed.hub && scan_has_word(relation, span_of("hub")))
        build->feed.hub = link_resolve(build->arena, fields->base, address);
    if (!build->feed.self && scan_has_word(relation, span_of("self")))
        build->feed.self = link_resolve(build->arena, fields->base, address);
}

static bool open_link(struct feed_fields *fields, const struct xml_element *element)
{
    const struct span relation = xml_value(element, "rel");
    const struct span address = xml_value(element, "href");
    const struct span type = xml_value(element, "type");
    if (span_is_fold(relation, "enclosure")) {
        fields->field = FIELD_FILE;
        return fields->in_item && open_file(fields, element);
    }
    if (!fields->in_item)
        note_websub(fields, relation, address);
    if (relation.len && !span_is_fold(relation, "alternate"))
        return false;
    const bool is_page = !type.len || span_find_fold(type, "html");
    if (!is_page && !fields->in_item)
        return false;
    if (!is_page)
        fields->rank = RANK_OTHER_FORMAT;
    else if (element->prefix && fields->build->feed.format == FEED_RSS)
        fields->rank = RANK_GUEST;
    feed_field_offer_link(fields, fields->base, address, fields->rank);
    return !address.len;
}

static bool open_prose(struct feed_fields *fields, const struct xml_element *element)
{
    const struct span type = xml_value(element, "type");
    const struct span mode = xml_value(element, "mode"); /* Atom 0.3 */
    const bool is_title = fields->field == FIELD_TITLE;
    const bool is_atom = fields->build->feed.format == FEED_ATOM;
    fields->is_xhtml = span_find_fold(type, "xhtml") && !span_is_fold(mode, "escaped");
    if (span_find_fold(type, "html"))
        fields->kind = TEXT_HTML;
    else if (is_title && is_atom && !mode.len && span_is_fold(type, "text"))
        fields->kind = TEXT_PLAIN;
    else /* a summary that claims to be text often is not */
        fields->kind = is_title || type.len || is_atom ? TEXT_UNSURE : TEXT_HTML;
    return !span_is_fold(mode, "base64") &&
           (!span_find(type, "/") || span_starts_fold(type, "text/") || fields->is_xhtml);
}

static bool open_by_field(struct feed_fields *fields, const struct xml_element *element)
{
    switch (fields->field) {
    case FIELD_LINK:
        return open_link(fields, element);
    case FIELD_FILE:
    case FIELD_PICTURE:
    case FIELD_THUMBNAIL:
    case FIELD_COVER:
        return open_file(fields, element);
    case FIELD_TAG: {
        const struct span label = xml_value(element, "label");
        const struct span tag = label.len ? label : xml_value(element, "term");
        if (tag.len && !span_starts(tag, "http://schemas.")) /* Blogger's mark for the kind of entry */
            item_draft_add_tag(&fields->build->draft, tag);
        return !tag.len;
    }
    case FIELD_GUID:
        fields->is_permalink = !span_is_fold(xml_value(element, "isPermaLink"), "false");
        break;
    case FIELD_AUTHOR:
        return !fields->in_item || fields->rank >= fields->item_ranks[FIELD_AUTHOR];
    case FIELD_KEYWORDS:
        return true;
    default:
        break;
    }
    return (!fields->in_item || fields->rank > fields->item_ranks[fields->field]) &&
           (!is_prose(fields->field) || open_prose(fields, element));
}

bool feed_field_open(struct feed_fields *fields, const struct feed_term *term, const struct xml_element *element,
                     const char *base)
{
    const enum feed_field field = term->field;
    const bool describes_feed = field == FIELD_LANGUAGE || (term->space == SPACE_CORE && field == FIELD_AUTHOR) ||
                                ((field == FIELD_TITLE || field == FIELD_LINK) && term->rank >= RANK_GUEST);
    if (field == FIELD_NONE || field == FIELD_GROUP || (!fields->in_item && !describes_feed))
        return false;
    fields->field = field;
    fields->rank = term->rank;
    fields->base = base;
    fields->is_xhtml = fields->is_skipping = false;
    fields->text.len = 0;
    if (!open_by_field(fields, element))
        fields->field = FIELD_NONE;
    return fields->field != FIELD_NONE;
}

static void add_escaped(struct buf *out, struct span text)
{
    for (size_t i = 0; i < text.len; i++) {
        const char c = text.data[i];
        if (c == '&' || c == '<' || c == '"')
            buf_add_text(out, c == '&' ? "&amp;" : c == '<' ? "&lt;" : "&quot;");
        else
            buf_add_char(out, c);
    }
}

void feed_field_open_child(struct feed_fields *fields, const struct xml_element *element)
{
    struct buf *text = &fields->text;
    if (!is_prose(fields->field)) {
        /* <author><name>, <image><url> and <link><a href> hold the value; their siblings do not. */
        const struct span name = element->name;
        const bool is_author = fields->field == FIELD_AUTHOR;
        const bool is_anchor = span_is_fold(name, "a");
        fields->is_skipping = !is_anchor && !span_is_fold(name, is_author ? "name" : "url") && !span_is(name, "li");
        const struct span address = is_author ? span_of(NULL) : first_value(element, is_anchor ? "href" : "src");
        if (address.len && fields->field != FIELD_TAG && !span_trim(buf_span(text)).len) {
            buf_add_span(text, address);
            fields->is_skipping = true;
        }
        return;
    }
    /* Markup that was not escaped is written out again, to be read like markup that was. */
    buf_add_char(text, '<');
    buf_add_span(text, element->name);
    for (size_t i = 0; i < element->attribute_count; i++) {
        const struct xml_attribute attribute = xml_attribute_at(element, i);
        buf_add_char(text, ' ');
        buf_add_span(text, attribute.name);
        buf_add_text(text, "=\"");
        add_escaped(text, attribute.value);
        buf_add_char(text, '"');
    }
    buf_add_char(text, '>');
    fields->kind = TEXT_HTML;
}

void feed_field_add_text(struct feed_fields *fields, struct span piece)
{
    if (fields->is_xhtml)
        add_escaped(&fields->text, piece);
    else if (!fields->is_skipping)
        buf_add_span(&fields->text, piece);
}

void feed_field_close_child(struct feed_fields *fields, struct span name)
{
    fields->is_skipping = false;
    if (is_prose(fields->field)) {
        buf_add_text(&fields->text, "</");
        buf_add_span(&fields->text, name);
        buf_add_char(&fields->text, '>');
    }
}

static void close_in_feed(struct feed_fields *fields, struct span text)
{
    struct feed_build *build = fields->build;
    struct feed *feed = &build->feed;
    if (fields->field == FIELD_TITLE && !feed->title)
        feed->title = html_text_line(build->arena, text, fields->kind, ITEM_TITLE_MAX);
    else if (fields->field == FIELD_LANGUAGE && !feed->language)
        feed->language = language_tag(build->arena, text);
    else if (fields->field == FIELD_AUTHOR && !fields->feed_author && feed->format == FEED_ATOM)
        fields->feed_author = html_text_line(build->arena, text, TEXT_PLAIN, ITEM_AUTHOR_MAX);
    else if (fields->field == FIELD_LINK)
        feed_field_offer_link(fields, fields->base, text, fields->rank);
}

/* Returns whether the field now holds this element. */
static bool close_in_item(struct feed_fields *fields, struct span text)
{
    struct feed_build *build = fields->build;
    struct item_draft *draft = &build->draft;
    switch (fields->field) {
    case FIELD_TITLE:
    case FIELD_SUMMARY:
    case FIELD_CONTENT: {
        struct item_text *place = fields->field == FIELD_TITLE     ? &draft->title
                                  : fields->field == FIELD_SUMMARY ? &draft->summary
                                                                   : &draft->content;
        *place = (struct item_text){ span_of(span_dup(draft->scratch, text)), fields->kind, fields->base };
        return true;
    }
    case FIELD_LINK:
        feed_field_offer_link(fields, fields->base, text, fields->rank);
        return false;
    case FIELD_ORIGINAL_LINK:
        draft->original_link = link_resolve(draft->scratch, NULL, text);
        return true;
    case FIELD_GUID:
        draft->guid = span_of(span_dup(draft->scratch, text));
        if (fields->is_permalink)
            feed_field_offer_link(fields, text.data[0] == '/' ? fields->base : NULL, text, RANK_PERMALINK);
        return true;
    case FIELD_DATE:
        return feed_build_date_item(build, text);
    case FIELD_AUTHOR:
        if (fields->rank > fields->item_ranks[FIELD_AUTHOR])
            draft->author_count = 0;
        item_draft_add_author(draft, text);
        return draft->author_count > 0;
    case FIELD_TAG:
    case FIELD_KEYWORDS:
        while (text.len)
            item_draft_add_tag(draft, span_cut(&text, fields->field == FIELD_KEYWORDS ? "," : ""));
        return false;
    case FIELD_LANGUAGE:
        draft->language = language_tag(draft->scratch, text);
        return true;
    case FIELD_PUBLICATION:
        if (!build->feed.title)
            build->feed.title = html_text_line(build->arena, text, TEXT_UNSURE, ITEM_TITLE_MAX);
        return true;
    default: /* a file or a picture; its text may also be a number or a caption */
        if (span_find(text, "<img"))
            picture_consider_html(draft->scratch, &draft->picture, fields->base, text);
        else if (span_starts_fold(text, "http") || text.data[0] == '/' || picture_has_extension(text))
            offer_file(fields, (struct picture_offer){ .url = text });
        return false;
    }
}

void feed_field_close(struct feed_fields *fields)
{
    const struct span text = span_trim(buf_span(&fields->text));
    if (text.len && !fields->in_item)
        close_in_feed(fields, text);
    else if (text.len && close_in_item(fields, text))
        fields->item_ranks[fields->field] = fields->rank;
    fields->field = FIELD_NONE;
}
