#include "jobs/parse/feed_recipe.h"

#include "app/core/utf8.h"
#include "jobs/parse/feed_api.h"

struct page_selectors feed_recipe_selectors(const struct recipe *recipe)
{
    const char *const *fields = recipe->fields;
    return (struct page_selectors){ fields[RECIPE_ITEM], fields[RECIPE_LINK], fields[RECIPE_TITLE], fields[RECIPE_DATE],
                                    fields[RECIPE_PICTURE] };
}

static bool is_one_line(struct span text)
{
    for (size_t i = 0; i < text.len; i++)
        if ((unsigned char)text.data[i] < ' ')
            return false;
    return utf8_is_valid(text);
}

static enum status check_field(enum source_kind kind, enum recipe_field field, const char *value)
{
    if (kind != SOURCE_JSON && (kind != SOURCE_PAGE || field >= RECIPE_SUMMARY))
        return status_fail(ST_INVALID, "not for a %s source, only for %s", source_kind_name(kind),
                           field >= RECIPE_SUMMARY ? "--kind json" : "--kind page or json");
    if (strlen(value) > RECIPE_VALUE_MAX || !is_one_line(span_of(value)))
        return status_fail(ST_INVALID, "not one line of UTF-8 within %d bytes", RECIPE_VALUE_MAX);
    if (field == RECIPE_PRESET && !span_is_fold(span_of(value), PRESET_WORDPRESS))
        return status_fail(ST_INVALID, "the only preset is " PRESET_WORDPRESS ", not \"%s\"", value);
    if (field == RECIPE_PAGE_PARAM && strpbrk(value, "=&?# "))
        return status_fail(ST_INVALID, "a parameter's name, such as page, not \"%s\"", value);
    return kind == SOURCE_JSON && field <= RECIPE_NEXT ? feed_api_check_path(field, value) : ST_OK;
}

enum status feed_recipe_check(const struct recipe *recipe)
{
    for (enum recipe_field field = RECIPE_ITEM; field < RECIPE_FIELDS; field++) {
        const enum status st = recipe->fields[field] ? check_field(recipe->kind, field, recipe->fields[field]) : ST_OK;
        if (st != ST_OK)
            return status_wrap(st, "--%s", recipe_field_names[field]);
    }
    const struct page_selectors selectors = feed_recipe_selectors(recipe);
    return recipe->kind == SOURCE_PAGE ? page_selectors_check(&selectors) : ST_OK;
}
