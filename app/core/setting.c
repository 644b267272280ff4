#include "app/core/setting.h"

#include <arpa/inet.h>
#include <inttypes.h>

#include "app/core/category.h"
#include "app/core/network.h"
#include "app/core/region.h"
#include "app/core/scan.h"
#include "app/core/url.h"

#define LIST_SEPARATORS ",; \t\n"

struct unit {
    const char *name;
    int64_t factor;
};

/* clang-format off */
static const struct unit no_units[] = { { "", 1 }, { 0 } };
static const struct unit time_units[] = {
    { "", 1000 }, { "ms", 1 }, { "s", 1000 }, { "sec", 1000 }, { "second", 1000 }, { "seconds", 1000 },
    { "m", 60000 }, { "min", 60000 }, { "minute", 60000 }, { "minutes", 60000 }, { 0 },
};
static const struct unit size_units[] = {
    { "", 1 }, { "b", 1 }, { "k", KIB }, { "kb", KIB }, { "kib", KIB }, { "m", MIB }, { "mb", MIB }, { "mib", MIB },
    { "g", KIB * MIB }, { "gb", KIB * MIB }, { "gib", KIB * MIB }, { "tb", MIB * MIB }, { "tib", MIB * MIB },
    { 0 },
};
/* clang-format on */

static void show_number(struct buf *out, enum setting_type type, int64_t value)
{
    if (type == SETTING_SECONDS)
        buf_printf(out, "%g", (double)value / 1000);
    else if (type == SETTING_BYTES && value % (int64_t)MIB == 0)
        buf_printf(out, "%" PRId64 " MB", value / (int64_t)MIB);
    else
        buf_add_int(out, value);
}

/* "30", "0.5", "0,5", "2 min", "10MB". */
static enum status read_quantity(struct span text, const struct unit *units, int64_t *out)
{
    static const int64_t thousandths_per_digit[] = { 0, 100, 10, 1 };
    struct span rest = text;
    const struct span whole = scan_while(&rest, ascii_is_digit);
    const bool comma = span_starts(rest, ",");
    struct span fraction = { "", 0 };
    if (comma || span_starts(rest, ".")) {
        rest = span_skip(rest, 1);
        fraction = scan_while(&rest, ascii_is_digit);
    }
    int64_t number = 0;
    int64_t thousandths = 0;
    if ((whole.len && !span_to_int(whole, 0, INT32_MAX, &number)) || fraction.len > 3 || !(whole.len + fraction.len))
        return ST_NOT_FOUND;
    if (span_to_int(fraction, 0, 999, &thousandths))
        thousandths *= thousandths_per_digit[fraction.len];

    while (units->name && !span_is_fold(span_trim(rest), units->name))
        units++;
    if (!units->name)
        return ST_NOT_FOUND;
    if (fraction.len == 3 && number > 0 && (comma || units->factor == 1))
        return status_fail(ST_INVALID, "\"%.*s\" could be thousands or a fraction; write thousands with no separator",
                           SPAN_ARG(text));
    *out = number * units->factor + thousandths * units->factor / 1000;
    return units->factor == 1 && thousandths ? ST_NOT_FOUND : ST_OK;
}

static enum status read_number(struct arena *arena, const struct setting *setting, struct span text, int64_t *out)
{
    const bool seconds = setting->type == SETTING_SECONDS;
    const bool bytes = setting->type == SETTING_BYTES;
    const enum status st = read_quantity(text, seconds ? time_units : bytes ? size_units : no_units, out);
    if (st == ST_INVALID || (st == ST_OK && *out >= setting->min && *out <= setting->max))
        return st;

    struct buf range = buf_in(arena);
    show_number(&range, setting->type, setting->min);
    buf_add_text(&range, " to ");
    show_number(&range, setting->type, setting->max);
    const char *kind = seconds ? "a number of seconds" : bytes ? "a size" : "a whole number";
    return status_fail(ST_INVALID, "\"%.*s\" is not %s from %.*s", SPAN_ARG(text), kind, SPAN_ARG(buf_span(&range)));
}

static enum status read_switch(struct span text, bool *out)
{
    static const char *const yes[] = { "on", "yes", "true", "1" };
    static const char *const no[] = { "off", "no", "false", "0" };
    *out = span_in_fold(text, yes, COUNT_OF(yes));
    if (*out || span_in_fold(text, no, COUNT_OF(no)))
        return ST_OK;
    return status_fail(ST_INVALID, "\"%.*s\" is neither on nor off", SPAN_ARG(text));
}

static enum status read_choice(struct arena *arena, const char *const *choices, struct span text, int64_t *out)
{
    struct buf known = buf_in(arena);
    for (int64_t i = 0; choices[i]; i++) {
        if (span_is_fold(text, choices[i])) {
            *out = i;
            return ST_OK;
        }
        buf_printf(&known, "%s%s", i ? ", " : "", choices[i]);
    }
    return status_fail(ST_INVALID, "\"%.*s\" is not one of: %.*s", SPAN_ARG(text), SPAN_ARG(buf_span(&known)));
}

static enum status read_url(struct arena *arena, struct span text, const char **out)
{
    *out = NULL;
    if (!text.len)
        return ST_OK;
    struct span url = span_of(url_normalize(arena, url_resolve(arena, NULL, text)));
    const struct url parts = url_split(url);
    if (!url.len || parts.query.data || parts.fragment.data || parts.userinfo.data)
        return status_fail(ST_INVALID, "\"%.*s\" is not an address such as https://news.example.org/path",
                           SPAN_ARG(text));
    while (span_ends_fold(url, "/"))
        url.len--;
    *out = span_dup(arena, url);
    return ST_OK;
}

static size_t count_words(struct span list)
{
    size_t count = 0;
    while (list.len)
        count += span_cut(&list, LIST_SEPARATORS).len > 0;
    return count;
}

static struct span next_word(struct span *list)
{
    struct span word = { "", 0 };
    while (list->len && !word.len)
        word = span_cut(list, LIST_SEPARATORS);
    return word;
}

static enum status read_words(struct arena *arena, const struct setting *setting, struct span list,
                              struct text_list *out)
{
    const size_t count = count_words(list);
    if (setting->max && count > (size_t)setting->max)
        return status_fail(ST_INVALID, "it may list at most %d", (int)setting->max);
    const char **words = arena_alloc_array(arena, count, sizeof *words);
    for (size_t i = 0; words && i < count; i++)
        words[i] = span_dup(arena, next_word(&list));
    *out = (struct text_list){ words, words ? count : 0 };
    return arena_status(arena);
}

static enum status read_categories(struct arena *arena, struct span list, struct text_list *out)
{
    const size_t count = count_words(list);
    const char **names = arena_alloc_array(arena, count, sizeof *names);
    if (!names)
        return arena_status(arena);
    *out = (struct text_list){ names, 0 };
    for (size_t i = 0; i < count; i++) {
        const struct span word = next_word(&list);
        const char *name = span_dup_lower(arena, word);
        if (!category_is_good_name(span_of(name)))
            return status_fail(ST_INVALID, "\"%.*s\" cannot name a category: use up to %d of a-z, 0-9 and -",
                               SPAN_ARG(word), CATEGORY_MAX);
        if (!text_list_has(built_in_categories, name) && !text_list_has(*out, name))
            names[out->count++] = name;
    }
    return ST_OK;
}

static enum status read_networks(struct arena *arena, struct span list, struct network_list *out)
{
    const size_t count = count_words(list);
    struct network *networks = arena_alloc_array(arena, count, sizeof *networks);
    if (!networks)
        return arena_status(arena);
    for (size_t i = 0; i < count; i++) {
        const struct span word = next_word(&list);
        if (!network_parse(word, &networks[i]))
            return status_fail(ST_INVALID, "\"%.*s\" is not a network such as 127.0.0.0/8 or 127.0.0.1:8081",
                               SPAN_ARG(word));
    }
    *out = (struct network_list){ networks, count };
    return ST_OK;
}

enum status setting_read(struct arena *arena, const struct setting *setting, struct span value, void *field)
{
    switch (setting->type) {
    case SETTING_TEXT:
    case SETTING_SECRET:
        if (span_find(value, "\n"))
            return status_fail(ST_INVALID, "the value must be on one line");
        *(const char **)field = value.len ? span_dup(arena, value) : NULL;
        break;
    case SETTING_URL:
        return read_url(arena, value, field);
    case SETTING_SWITCH:
        return read_switch(value, field);
    case SETTING_COUNT:
    case SETTING_SECONDS:
    case SETTING_BYTES:
        return read_number(arena, setting, value, field);
    case SETTING_CHOICE:
        return read_choice(arena, setting->choices, value, field);
    case SETTING_REGION:
        return region_parse_name(value, field);
    case SETTING_WORDS:
    case SETTING_SECRETS:
        return read_words(arena, setting, value, field);
    case SETTING_CATEGORIES:
        return read_categories(arena, value, field);
    case SETTING_NETWORKS:
        return read_networks(arena, value, field);
    }
    return ST_OK;
}

static void show_network(struct buf *out, const struct network *network)
{
    const bool ipv4 = address_is_ipv4(&network->base);
    char address[INET6_ADDRSTRLEN] = "";
    inet_ntop(ipv4 ? AF_INET : AF_INET6, network->base.bytes + (ipv4 ? 12 : 0), address, sizeof address);
    if (network->base.port)
        buf_printf(out, ipv4 ? "%s:%d" : "[%s]:%d", address, network->base.port);
    else
        buf_printf(out, "%s/%d", address, network->prefix_bits - (ipv4 ? 96 : 0));
}

void setting_show(const struct setting *setting, const void *field, struct buf *out)
{
    const struct text_list *names = field;
    const struct network_list *networks = field;
    switch (setting->type) {
    case SETTING_TEXT:
    case SETTING_URL:
        buf_add_text(out, *(const char *const *)field);
        break;
    case SETTING_SECRET:
        buf_add_text(out, *(const char *const *)field ? "***" : "");
        break;
    case SETTING_SWITCH:
        buf_add_text(out, *(const bool *)field ? "on" : "off");
        break;
    case SETTING_COUNT:
    case SETTING_SECONDS:
    case SETTING_BYTES:
        show_number(out, setting->type, *(const int64_t *)field);
        break;
    case SETTING_CHOICE:
        buf_add_text(out, setting->choices[*(const int64_t *)field]);
        break;
    case SETTING_REGION:
        buf_add_text(out, ((const struct region *)field)->code);
        break;
    case SETTING_SECRETS:
        buf_add_text(out, names->count ? "***" : "");
        break;
    case SETTING_WORDS:
    case SETTING_CATEGORIES:
        buf_add_list(out, *names, ", ");
        break;
    case SETTING_NETWORKS:
        for (size_t i = 0; i < networks->count; i++) {
            buf_add_text(out, i ? ", " : "");
            show_network(out, &networks->items[i]);
        }
        break;
    }
}
