#include "jobs/fetch/link_header.h"

#include "app/core/scan.h"

static bool is_in_word(char c)
{
    return !strchr("=;,", c);
}

static struct span take_value(struct span *rest)
{
    scan_while(rest, ascii_is_space);
    if (!scan_char(rest, '"'))
        return span_trim(scan_while(rest, is_in_word));
    size_t len = 0;
    while (len < rest->len && rest->data[len] != '"')
        len += rest->data[len] == '\\' ? 2 : 1;
    const struct span value = scan_take(rest, len);
    scan_take(rest, 1);
    scan_while(rest, ascii_is_space);
    return value;
}

struct span link_header_find(const char *header, const char *relation)
{
    for (struct span rest = span_of(header); rest.len;) {
        scan_past(&rest, "<");
        const struct span target = span_trim(scan_past(&rest, ">"));
        scan_while(&rest, ascii_is_space);
        while (scan_char(&rest, ';')) {
            const struct span name = span_trim(scan_while(&rest, is_in_word));
            const struct span value = scan_char(&rest, '=') ? take_value(&rest) : span_of(NULL);
            if (span_is_fold(name, "rel") && scan_has_word(value, span_of(relation)))
                return target;
        }
    }
    return span_of(NULL);
}
