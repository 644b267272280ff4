#include "app/site/profile_json.h"

#include <math.h>

#include "app/core/json.h"

static void put_ids(struct json_doc *doc, const char *key, struct int_list list)
{
    struct json_object *array = json_put_array(doc, doc->root, key);
    for (size_t i = 0; i < list.count; i++)
        json_put_id(doc, array, NULL, list.items[i]);
}

static void put_choices(struct json_doc *doc, const char *key, const struct text_list choices[CHOICE_KINDS])
{
    struct json_object *object = json_put_object(doc, doc->root, key);
    json_put_texts(doc, object, "topics", choices[CHOICE_TOPIC]);
    json_put_texts(doc, object, "publishers", choices[CHOICE_PUBLISHER]);
    json_put_texts(doc, object, "words", choices[CHOICE_WORD]);
}

enum status profile_json_add(struct buf *out, const struct profile *profile)
{
    struct json_doc doc = json_start();
    json_put_time(&doc, doc.root, "created_at", profile->created_at);
    put_choices(&doc, "followed", profile->followed);
    put_choices(&doc, "muted", profile->muted);
    json_put_texts(&doc, doc.root, "languages", profile->languages);
    put_ids(&doc, "saved_articles", profile->saved);
    put_ids(&doc, "opened_stories", profile->opened);
    json_put_bool(&doc, doc.root, "learns", profile->learns);
    struct json_object *taste = json_put_array(&doc, doc.root, "taste");
    for (size_t i = 0; i < profile->taste.count; i++) {
        const struct interest *interest = &profile->taste.interests[i];
        struct json_object *entry = json_put_object(&doc, taste, NULL);
        json_put_text(&doc, entry, "topic", interest->topic);
        json_put_id(&doc, entry, "publisher", interest->publisher_id);
        json_put_int(&doc, entry, "points", llround(100 * interest->weight));
    }
    return json_finish(&doc, out);
}
