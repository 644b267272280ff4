#include "jobs/cli/item_json.h"

struct json_doc item_json(const struct item *item)
{
    struct json_doc doc = json_start();
    json_put_text(&doc, doc.root, "title", item->title);
    json_put_text(&doc, doc.root, "summary", item->summary);
    json_put_text(&doc, doc.root, "link", item->link);
    json_put_text(&doc, doc.root, "url", item->url);
    json_put_time(&doc, doc.root, "published_at", item->published_at);
    json_put_text(&doc, doc.root, "image", item->image);
    json_put_text(&doc, doc.root, "author", item->author);
    json_put_text(&doc, doc.root, "guid", item->guid);
    json_put_text(&doc, doc.root, "language", item->language);
    struct json_object *tags = json_put_array(&doc, doc.root, "tags");
    for (size_t i = 0; i < item->tags.count; i++)
        json_put_text(&doc, tags, NULL, item->tags.items[i]);
    struct json_object *media = json_put_array(&doc, doc.root, "media");
    for (size_t i = 0; i < item->media_count; i++) {
        struct json_object *entry = json_put_object(&doc, media, NULL);
        json_put_text(&doc, entry, "url", item->media[i].url);
        json_put_text(&doc, entry, "type", item->media[i].type);
    }
    return doc;
}
