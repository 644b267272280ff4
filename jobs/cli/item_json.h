/* item_json.h - an item as `parse`, `extract` and `publisher preview` print it. */
#ifndef TIDINGS_CLI_ITEM_JSON_H
#define TIDINGS_CLI_ITEM_JSON_H

#include "app/core/json.h"
#include "jobs/parse/item.h"

/* Starts a document with the item's fields. The caller may add more, and ends it with cli_print_json(). */
struct json_doc item_json(const struct item *item);

#endif
