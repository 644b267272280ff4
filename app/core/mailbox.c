#include "app/core/mailbox.h"

#include <idn2.h>

#include "app/core/utf8.h"

enum { LONGEST_TEXT = 1000, LONGEST_NAME = 100, LONGEST_LOCAL = 64, LONGEST_ADDRESS = 254, QUOTED = 80 };

static const char *say_too_long(struct arena *arena)
{
    return arena_printf(arena, "it is too long; the most is %d bytes, and %d before the @", LONGEST_ADDRESS,
                        LONGEST_LOCAL);
}

/* Words of letters, digits and `marks`, with single dots between them. */
static bool is_dotted(struct span text, const char *marks)
{
    for (size_t i = 0; i < text.len; i++) {
        const char c = text.data[i];
        const bool is_inner_dot = c == '.' && i > 0 && i + 1 < text.len && text.data[i - 1] != '.';
        if (!ascii_is_alnum(c) && !is_inner_dot && !(c && strchr(marks, c)))
            return false;
    }
    return text.len > 0;
}

static const char *domain_in_ascii(struct arena *arena, struct span domain)
{
    if (is_dotted(domain, "-"))
        return span_dup_lower(arena, domain);
    const char *text = span_dup(arena, domain);
    char *ascii = NULL;
    if (!text || strlen(text) != domain.len ||
        idn2_lookup_u8((const uint8_t *)text, (uint8_t **)&ascii, IDN2_NFC_INPUT | IDN2_NONTRANSITIONAL) != IDN2_OK)
        return NULL;
    const char *kept = is_dotted(span_of(ascii), "-") ? arena_strdup(arena, ascii) : NULL;
    idn2_free(ascii);
    return kept;
}

/* NULL if nothing is wrong. */
static const char *read_address(struct arena *arena, struct span text, const char **out)
{
    if (!memchr(text.data, '@', text.len))
        return "it has no @";
    const struct span local = span_cut(&text, "@");
    if (memchr(text.data, '@', text.len))
        return "it has more than one @";
    if (!is_dotted(local, "!#$%&'*+-/=?^_`{|}~"))
        return "before the @ there may be only ASCII letters, digits and marks such as . + - _";
    const char *domain = domain_in_ascii(arena, text);
    if (!domain || (!strchr(domain, '.') && !text_equal(domain, "localhost")))
        return "what follows the @ is no domain";
    if (local.len > LONGEST_LOCAL || local.len + 1 + strlen(domain) > LONGEST_ADDRESS)
        return say_too_long(arena);
    *out = arena_printf(arena, "%.*s@%s", SPAN_ARG(local), domain);
    return NULL;
}

/* Leaves in *text what stands between the angle brackets, if there are any. */
static const char *take_name(struct arena *arena, struct span *text)
{
    const char *open = text->len && text->data[text->len - 1] == '>' ? memrchr(text->data, '<', text->len) : NULL;
    if (!open)
        return NULL;
    const size_t before = (size_t)(open - text->data);
    struct span name = span_trim((struct span){ text->data, before });
    *text = span_trim((struct span){ open + 1, text->len - before - 2 });
    if (name.len >= 2 && name.data[0] == '"' && name.data[name.len - 1] == '"')
        name = (struct span){ name.data + 1, name.len - 2 };
    return utf8_line(arena, name, LONGEST_NAME);
}

enum status mailbox_parse(struct arena *arena, struct span text, struct mailbox *out)
{
    struct span address = span_trim(text);
    const char *fault = NULL;
    *out = (struct mailbox){ 0 };
    if (address.len > LONGEST_TEXT) {
        fault = say_too_long(arena);
    } else {
        out->name = take_name(arena, &address);
        if (span_starts_fold(address, "mailto:"))
            address = span_skip(address, strlen("mailto:"));
        fault = read_address(arena, address, &out->address);
    }
    if (!fault || arena->failed)
        return arena_status(arena);
    text.len = text.len < LONGEST_TEXT ? text.len : LONGEST_TEXT;
    return status_fail(ST_INVALID, "\"%s\" is not a mail address: %s", span_of(utf8_line(arena, text, QUOTED)).data,
                       fault);
}
