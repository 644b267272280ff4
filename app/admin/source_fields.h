/* source_fields.h - the fields that several operations on sources and publishers have in common. */
#ifndef TIDINGS_ADMIN_SOURCE_FIELDS_H
#define TIDINGS_ADMIN_SOURCE_FIELDS_H

#include "app/admin/operation.h"
#include "app/core/recipe.h"

/* ST_INVALID if the field publisher_id is given, and names nobody. */
enum status call_check_publisher(struct call *call);

#define SHOWS_CHOICES CHOICES("full", "short", "headlines")
#define KIND_CHOICES CHOICES("feed", "json", "page", "webhook")

/* clang-format off */
#define PLACE_FIELDS \
    { "region", FIELD_REGION, "Region", \
      "A country, or a code such as GB or US-VT. With none, it is shown only under All regions.", .blank = "None" }, \
    { "category", FIELD_CATEGORY, "Category", .blank = "By each article" }

#define TIER_FIELD \
    { "tier", FIELD_CHOICE, "How often to poll", .choices = CHOICES("high", "medium", "low"), .blank = "Automatic" }

/* Their names are those of errand_rule_name(). */
#define RULE_FIELD(name, label, example, folded) \
    { name, FIELD_LINE, label, .advanced = (folded), .max = RECIPE_VALUE_MAX, .blank = (example) }

#define SELECTOR_FIELDS(folded) \
    RULE_FIELD("rule_item", "Each article", "article.story", folded), \
    RULE_FIELD("rule_link", "Its link", "h2 a", folded), \
    RULE_FIELD("rule_title", "Its title", "h2", folded), \
    RULE_FIELD("rule_date", "Its date", "time", folded), \
    RULE_FIELD("rule_picture", "Its picture", "img", folded)

#define READING_FIELDS \
    { "kind", FIELD_CHOICE, "Read it as", "A page takes CSS selectors below, and JSON takes paths.", .advanced = true, \
      .choices = KIND_CHOICES, .blank = "Whatever is there" }, \
    { "timezone", FIELD_LINE, "Time zone", "For dates that give none.", .advanced = true, .blank = "UTC" }, \
    { "secret_header", FIELD_PASSWORD, "Secret header", \
      "Name: value, or \"none\" to remove it. It is never shown, so type it again after a preview.", \
      .advanced = true }, \
    SELECTOR_FIELDS(true), \
    RULE_FIELD("rule_summary", "JSON: its summary", NULL, true), \
    RULE_FIELD("rule_author", "JSON: its author", NULL, true), \
    RULE_FIELD("rule_guid", "JSON: its lasting id", NULL, true), \
    RULE_FIELD("rule_tags", "JSON: its tags", NULL, true), \
    RULE_FIELD("rule_next", "JSON: the next page", NULL, true), \
    RULE_FIELD("page_param", "JSON: the page's parameter", NULL, true), \
    RULE_FIELD("preset", "JSON: a preset", "wordpress", true)
/* clang-format on */

#endif
