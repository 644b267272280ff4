/* One feed a line, as people jot them down: "- City desk: example.org/feed  # daily". */
#include "jobs/parse/list_formats.h"
#include "jobs/parse/scan.h"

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
    struct span address = span_cut(rest, " \t\"<>");
    address.len = scan_offset_of(address, "\xC2\xA0");
    while (address.len && (strchr(",;.'`|", address.data[address.len - 1]) || span_ends_fold(address, "”") ||
                           (address.data[address.len - 1] == ')' && !span_find(address, "("))))
        address.len -= span_ends_fold(address, "”") ? strlen("”") : 1;
    return address;
}

void list_plain_read(struct list_build *build, struct span text)
{
    for (int number = 1; text.len && build->status == ST_OK; number++) {
        struct span line = span_trim(span_cut(&text, "\n"));
        if (is_comment(line))
            continue;
        if (line.len > LIST_LINE_MAX) {
            status_record(ST_INVALID, "longer than %d bytes", LIST_LINE_MAX);
            list_build_reject(build, number);
            continue;
        }
        const size_t remark = scan_offset_of(line, " #");
        line = span_trim(scan_head(line, remark));
        /* An address may end in any mark, so only its front is stripped here. */
        const struct span bare = without_decoration(line);
        if (!bare.len)
            continue;
        struct span rest = span_skip(line, (size_t)(bare.data - line.data));
        const size_t offset = address_offset(bare);
        if (offset == bare.len) {
            /* A heading, unless it was meant as an address and mistyped. */
            if (span_starts_fold(bare, "http") || span_find(bare, "//") || span_find(bare, ":/"))
                list_build_add(build, &(struct list_row){ .values[COLUMN_FEED_URL] = bare, .line = number });
            continue;
        }
        struct span before = scan_take(&rest, offset);
        before.len -= span_ends_fold(before, "(");
        struct list_row row = { .values[COLUMN_FEED_URL] = take_address(&rest), .line = number };
        row.values[COLUMN_TITLE] = without_decoration(before.len && !span_is_fold(before, "feed:") ? before : rest);
        list_build_add(build, &row);
    }
}
