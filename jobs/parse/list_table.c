#include "app/core/category.h"
#include "app/core/scan.h"
#include "app/core/url.h"
#include "jobs/parse/csv.h"
#include "jobs/parse/list_formats.h"
#include "jobs/parse/timezone.h"

#define NOWHERE SIZE_MAX

enum { LONGEST_HEADING = 40, HEADER_REACH = 50 /* rows */ };

/* Compared in lower case, without spaces or punctuation. */
static const char *const headings[COLUMN_COUNT] = {
    [COLUMN_FEED_URL] = "feedurl feed feeds xmlurl rss rssurl rssfeed rssfeedurl rsslink feedlink feedaddress atom",
    [COLUMN_SITE_URL] = "siteurl site website websiteurl htmlurl homepage homepageurl homeurl home web domain",
    [COLUMN_TITLE] = "title name feedtitle feedname text label",
    [COLUMN_PUBLISHER] =
        "publisher publishername outlet publication sitename source sourcename organisation organization",
    [COLUMN_REGION] = "region country countrycode regioncode",
    [COLUMN_CATEGORY] = "category topic section",
    [COLUMN_TIER] = "tier priority",
    [COLUMN_TIMEZONE] = "timezone tz zone",
    [COLUMN_KIND] = "sourcekind",
    [COLUMN_OPTIONS] = "sourceoptions",
};

/* The feed's address, unless another column claims that: then the site's. */
static const char any_address[] = "url urls link address uri sourceurl";

struct layout {
    size_t columns[COLUMN_COUNT];
    size_t width; /* of the header; 0 if there is none */
};

static struct layout empty_layout(void)
{
    struct layout layout = { 0 };
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        layout.columns[i] = NOWHERE;
    return layout;
}

static bool is_heading(struct span cell, const char *words)
{
    char storage[LONGEST_HEADING];
    struct buf key = buf_over(storage, sizeof storage);
    cell = span_cut(&cell, "(");
    for (size_t i = 0; i < cell.len; i++)
        if (ascii_is_alnum(cell.data[i]) || cell.data[i] == '.')
            buf_add_char(&key, cell.data[i]);
    return key.len && buf_text(&key) && scan_has_word(span_of(words), span_of(key.data));
}

static bool read_header(struct arena *scratch, const struct csv_row *row, struct layout *out)
{
    *out = empty_layout();
    out->width = row->count;
    size_t *columns = out->columns;
    size_t address = NOWHERE;
    for (size_t i = 0; i < row->count; i++) {
        const struct span cell = csv_cell(scratch, row, i);
        if (address == NOWHERE && is_heading(cell, any_address))
            address = i;
        for (size_t column = 0; column < COLUMN_COUNT; column++)
            if (columns[column] == NOWHERE && is_heading(cell, headings[column]))
                columns[column] = i;
    }
    if (columns[COLUMN_FEED_URL] == NOWHERE)
        columns[COLUMN_FEED_URL] = address != NOWHERE ? address : columns[COLUMN_SITE_URL];
    else if (columns[COLUMN_SITE_URL] == NOWHERE)
        columns[COLUMN_SITE_URL] = address;
    return columns[COLUMN_FEED_URL] != NOWHERE;
}

/* "Example.org" may be a name, so an address with a path or a scheme comes first. */
static size_t find_address(struct arena *scratch, const struct csv_row *row)
{
    size_t found = NOWHERE;
    int best = 0;
    for (size_t i = 0; i < row->count; i++) {
        const struct span cell = csv_cell(scratch, row, i);
        if (!list_build_is_address(cell) || span_find(cell, " "))
            continue;
        const bool names_feed = span_find_fold(cell, "rss") || span_find_fold(cell, "feed") ||
                                span_find_fold(cell, "atom") || span_find_fold(cell, ".xml");
        const int score = span_find(cell, "/") ? 2 + names_feed : 1;
        found = score > best ? i : found;
        best = score > best ? score : best;
    }
    return found;
}

/* With no header, each cell is taken for what it looks like. */
static struct layout guess_layout(struct list_build *build, const struct csv_row *row)
{
    static const char *const tiers[] = { "high", "medium", "low" };
    struct layout layout = empty_layout();
    layout.columns[COLUMN_FEED_URL] = find_address(&build->scratch, row);
    for (size_t i = 0; i < row->count; i++) {
        const struct span cell = csv_cell(&build->scratch, row, i);
        const char *category = NULL;
        struct region region;
        int64_t number = 0;
        if (i == layout.columns[COLUMN_FEED_URL] || !cell.len || span_to_int(cell, 0, INT64_MAX, &number))
            continue;
        enum list_column column = layout.columns[COLUMN_TITLE] == NOWHERE ? COLUMN_TITLE : COLUMN_PUBLISHER;
        if (span_starts_fold(cell, "http") && list_build_is_address(cell))
            column = COLUMN_SITE_URL;
        else if (SPAN_IN(cell, tiers))
            column = COLUMN_TIER;
        else if (category_parse(build->extra_categories, cell, &category) == ST_OK)
            column = COLUMN_CATEGORY;
        else if (region_parse_name(cell, &region) == ST_OK)
            column = COLUMN_REGION;
        else if (span_find(cell, "/") && !span_find(cell, " ") &&
                 timezone_check(span_dup(&build->scratch, cell)) == ST_OK)
            column = COLUMN_TIMEZONE;
        /* Further text could be anything, such as a note. */
        if (column != COLUMN_PUBLISHER && layout.columns[column] == NOWHERE)
            layout.columns[column] = i;
    }
    return layout;
}

static bool is_comment(const struct csv_row *row)
{
    return span_starts(row->cells[0], "# ") || (row->count == 1 && span_starts(row->cells[0], "#")) ||
           span_starts(row->cells[0], "#http");
}

static void read_row(struct list_build *build, const struct csv_row *row, const struct layout *layout)
{
    static const char *const blanks[] = { "-", "n/a", "null", "none", "#N/A" };
    struct list_row feed = { .line = row->line };
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        const struct span cell = csv_cell(&build->scratch, row, layout->columns[i]);
        feed.values[i] = i >= COLUMN_REGION && SPAN_IN(cell, blanks) ? span_of(NULL) : cell;
    }
    size_t width = row->count;
    while (width > 1 && !csv_cell(&build->scratch, row, width - 1).len)
        width--;

    if (row->has_open_quote) {
        status_record(ST_INVALID, "a quote is never closed");
        list_build_reject(build, row->line);
    } else if (layout->width && width > layout->width) {
        status_record(ST_INVALID, "%zu cells under %zu headings: put a cell that holds the separator in quotes", width,
                      layout->width);
        list_build_reject(build, row->line);
    } else {
        list_build_add(build, &feed);
    }
}

/* Leaves `csv` after the header, if there is one: the last row of headings before the first address. */
static bool find_header(struct arena *scratch, struct csv *csv, struct layout *out)
{
    bool found = false;
    struct csv ahead = *csv;
    struct csv_row row;
    for (int i = 0; i < HEADER_REACH && csv_next(&ahead, &row); i++) {
        const size_t address = find_address(scratch, &row);
        struct layout layout;
        if (found && address != NOWHERE) {
            /* "Feed,URL": the first is the feed's name after all. */
            size_t *columns = out->columns;
            if (address == columns[COLUMN_SITE_URL] && columns[COLUMN_TITLE] == NOWHERE &&
                !list_build_is_address(csv_cell(scratch, &row, columns[COLUMN_FEED_URL]))) {
                columns[COLUMN_TITLE] = columns[COLUMN_FEED_URL];
                columns[COLUMN_FEED_URL] = address;
                columns[COLUMN_SITE_URL] = NOWHERE;
            }
            break;
        }
        if (address == NOWHERE && read_header(scratch, &row, &layout) && (!found || layout.width >= out->width)) {
            found = true;
            *out = layout;
            *csv = ahead;
        } else if (address != NOWHERE && !is_comment(&row) && span_find(row.cells[address], "/")) {
            break;
        }
    }
    return found;
}

/* Whether a row that starts with an address is really one address with the separator in it, or a run of feeds. */
static bool is_only_addresses(const struct csv_row *row, char separator)
{
    const struct span first = row->cells[0];
    const struct span second = row->cells[1];
    if (span_starts_fold(second, "http"))
        return row->count == 2 && !scan_same_fold(url_split(first).host, url_split(second).host);
    const bool touching = second.data == first.data + first.len + 1 && !span_find(second, " ");
    return separator != '\t' && touching && row->count == 2 && (span_find(first, "=") || span_find(second, "/"));
}

/* Without a header it is a table only if most addresses have a cell of their own beside others. */
static bool has_columns(struct arena *scratch, struct csv csv)
{
    int balance = 0;
    struct csv_row row;
    for (int i = 0; i < HEADER_REACH && csv_next(&csv, &row); i++) {
        const size_t address = find_address(scratch, &row);
        if (is_comment(&row) || (address == NOWHERE && !span_find(row.cells[0], "://")))
            continue;
        const bool is_plain = address == NOWHERE || row.count == 1 ||
                              (list_build_is_address(row.cells[0]) && span_find(row.cells[0], "/") &&
                               is_only_addresses(&row, csv.separator));
        balance += is_plain ? -1 : 1;
    }
    return balance > 0;
}

bool list_table_read(struct list_build *build, struct span text)
{
    struct csv csv = csv_start(text);
    struct layout layout = empty_layout();
    const bool has_header = find_header(&build->scratch, &csv, &layout);
    if (has_header ? layout.width == 1 : !has_columns(&build->scratch, csv))
        return false;

    struct csv_row row;
    struct layout again;
    while (build->status == ST_OK && csv_next(&csv, &row)) {
        arena_reset(&build->scratch);
        const bool has_address = find_address(&build->scratch, &row) != NOWHERE;
        if (is_comment(&row) || (!has_address && (!has_header || read_header(&build->scratch, &row, &again))))
            continue;
        if (!has_header)
            layout = guess_layout(build, &row);
        read_row(build, &row, &layout);
    }
    return true;
}
