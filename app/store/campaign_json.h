/* campaign_json.h - campaigns and subscribers as the commands and the API both give them. */
#ifndef TIDINGS_STORE_CAMPAIGN_JSON_H
#define TIDINGS_STORE_CAMPAIGN_JSON_H

#include "app/core/json.h"
#include "app/store/campaign.h"

/* Each adds its members to the object `into`. */
void campaign_put_json(struct json_doc *doc, struct json_object *into, const struct campaign *campaign);
void campaign_put_preview_json(struct json_doc *doc, struct json_object *into, const struct campaign_preview *preview);
void campaign_put_dead_letter_json(struct json_doc *doc, struct json_object *into, const struct dead_letter *letter);

/* `arena` must outlive the document. */
void subscriber_put_row_json(struct arena *arena, struct json_doc *doc, struct json_object *into,
                             const struct subscriber *subscriber);

/* The same with their messages: all that is kept of one person. */
enum status subscriber_put_json(struct db *db, struct arena *arena, struct json_doc *doc, struct json_object *into,
                                const struct subscriber *subscriber);

#endif
