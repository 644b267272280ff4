#include "app/core/region.h"

#include <stdlib.h>

#include "app/core/countries.h"

enum { LONGEST_QUOTED = 40 };

static const struct country other_names[] = {
    { "US", "USA" },           { "US", "United States of America" },
    { "GB", "Great Britain" }, { "CZ", "Czech Republic" },
    { "TR", "Turkey" },        { "KR", "Korea" },
    { "CI", "Ivory Coast" },   { "AE", "UAE" },
};

static int compare_code(const void *code, const void *country)
{
    return memcmp(code, ((const struct country *)country)->code, 2);
}

static const struct country *find_country(const char *code)
{
    return bsearch(code, countries, country_count, sizeof countries[0], compare_code);
}

static int compare_whole_code(const void *code, const void *subdivision)
{
    return strcmp(code, ((const struct country *)subdivision)->code);
}

static bool read_code(struct span text, struct region *out)
{
    if (text.len < 2 || text.len == 3 || text.len >= sizeof out->code)
        return false;
    *out = (struct region){ 0 };
    for (size_t i = 0; i < text.len; i++) {
        if (i == 2 ? text.data[i] != '-' : !ascii_is_alnum(text.data[i]))
            return false;
        out->code[i] = ascii_upper(text.data[i]);
    }
    if (span_starts_fold(text, "UK")) {
        out->code[0] = 'G';
        out->code[1] = 'B';
    }
    return find_country(out->code) != NULL;
}

enum status region_parse(struct span text, struct region *out)
{
    struct region region = REGION_ALL;
    if (!span_is_fold(text, "all") && !read_code(text, &region))
        return status_fail(ST_INVALID,
                           "region \"%.*s\" is not a country code such as GB, a subdivision such as US-VT, or all",
                           (int)(text.len < LONGEST_QUOTED ? text.len : LONGEST_QUOTED), text.data);
    *out = region;
    return ST_OK;
}

static struct span code_for_name(struct span name, const struct country *table, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (span_is_fold(name, table[i].name))
            return span_of(table[i].code);
    return name;
}

enum status region_parse_name(struct span text, struct region *out)
{
    text = code_for_name(span_trim(text), countries, country_count);
    text = code_for_name(text, subdivisions, subdivision_count);
    return region_parse(code_for_name(text, other_names, COUNT_OF(other_names)), out);
}

bool region_is_all(struct region region)
{
    return text_equal(region.code, "all");
}

const char *region_subdivision_name(struct region region)
{
    const struct country *found =
        bsearch(region.code, subdivisions, subdivision_count, sizeof subdivisions[0], compare_whole_code);
    return found ? found->name : NULL;
}

const char *region_name(struct arena *arena, struct region region)
{
    const char *own = region_subdivision_name(region);
    if (own)
        return own;
    const struct country *country = find_country(region.code);
    if (!country)
        return "All regions";
    return region.code[2] ? arena_printf(arena, "%s (%s)", country->name, region.code + 3) : country->name;
}
