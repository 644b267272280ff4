/* One feed a line, as people jot them down: "- City desk: example.org/feed  # daily". */
#include "app/core/scan.h"
#include "jobs/parse/list_formats.h"

enum { LIST_LINE_MAX = 8192 };

static bool is_comment(struct span line)
{
    return span_starts(line, "#") || span_starts(line, ";") || span_starts(line, "//");
}

/* Without the bullets, numbering, quotes and brackets around it. */
static struct span without_decoration(struct span text)
{
    static const char *const marks[] = { " ", "\t", "\xC2\xA0", "-", "*", "•", "–", "—", "·", ":", ",",
                                         ";", "|",  "\"",       "'", "“", "”", "<", ">", "[", "]", "`" };
    for (size_t before = SIZE_MAX; text.len < before;) {
        before = text.len;
        for (size_t i = 0; i < COUNT_OF(marks); i++) {
            if (span_starts(text, marks[i]))
                scan_take(&text, strlen(marks[i]));
            if (span_ends_fold(text, marks[i]))
                text.len -= strlen(marks[i]);
        }
    }
    struct span rest = text;
    const bool numbered = scan_while(&rest, ascii_is_digit).len && (scan_char(&rest, '.') || scan_char(&rest, ')'));
    return numbered && (!rest.len || ascii_is_space(rest.data[0])) ? span_trim(rest) : text;
}

/* Where the line's address starts: at a scheme if there is one, or else at a host name with a path, or one alone. */
static size_t address_offset(struct span line)
{
    size_t offset = scan_offset_of(line, "://");
    if (offset < line.len) {
        while (offset && ascii_is_letter(line.data[offset - 1]))
            offset--;
        return offset;
    }
    for (struct span rest = line; rest.len;) {
        const struct span word = span_cut(&rest, " \t");
        const bool is_sure = word.len == line.len || span_find(word, "/") || span_starts_fold(word, "www.");
        if (is_sure && list_build_is_address(word))
            return (size_t)(word.data - line.data);
    }
    return line.len;
}

static struct span take_address(struct span *rest)
{
    struct span ahead = *rest;
    struct span address = span_cut(&ahead, " \t\"<>");
    static const char *const ends[] = { "\xC2\xA0", "”", ",http", ";http", "](" };
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        address.len = scan_offset_of(address, ends[i]);
    scan_take(rest, address.len);
    const bool has_brackets = span_find(address, "(") != NULL;
    while (address.len && strchr(has_brackets ? ",;.'`|" : ",;.'`|)", address.data[address.len - 1]))
        address.len--;
    return address;
}

static void read_line(struct list_build *build, struct span line, int number)
{
    const struct span bare = without_decoration(line);
    const size_t offset = address_offset(bare);
    if (offset == bare.len) {
        /* A heading, unless it was meant as an address and mistyped. */
        if (span_starts_fold(bare, "http") || span_find(bare, "//") || span_find(bare, ":/"))
            list_build_add(build, &(struct list_row){ .values[COLUMN_FEED_URL] = bare, .line = number });
        return;
    }
    /* An address may end in any mark, so it is taken from the line as written. */
    struct span rest = span_skip(line, (size_t)(bare.data - line.data));
    struct span before = scan_take(&rest, offset);
    before.len -= span_ends_fold(before, "(");
    struct list_row row = { .values[COLUMN_FEED_URL] = take_address(&rest), .line = number };
    if (before.len && !span_is_fold(before, "feed:"))
        row.values[COLUMN_TITLE] = without_decoration(before);
    else if (!span_find(rest, "://"))
        row.values[COLUMN_TITLE] = without_decoration(rest);
    list_build_add(build, &row);

    while (span_find(rest, "://") && build->status == ST_OK) {
        scan_take(&rest, address_offset(rest));
        list_build_add(build, &(struct list_row){ .values[COLUMN_FEED_URL] = take_address(&rest), .line = number });
    }
}

void list_plain_read(struct list_build *build, struct span text)
{
    for (int number = 1; text.len && build->status == ST_OK; number++) {
        const struct span line = span_trim(span_cut(&text, "\n"));
        if (is_comment(line))
            continue;
        if (line.len > LIST_LINE_MAX) {
            status_record(ST_INVALID, "longer than %d bytes", LIST_LINE_MAX);
            list_build_reject(build, number);
        } else {
            read_line(build, scan_head(line, scan_offset_of(line, " #")), number);
        }
    }
}
