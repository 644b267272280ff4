#include "app/site/site.h"

/* clang-format off */
const struct route site_routes[] = {
    { HTTP_GET, "/",             page_latest,      ACCESS_PUBLIC },
    { HTTP_GET, "/latest",       page_latest,      ACCESS_PUBLIC },
    { HTTP_GET, "/feed",         feed_api,         ACCESS_ANY_ORIGIN },
    { HTTP_GET, "/feed.rss",     feed_rss,         ACCESS_ANY_ORIGIN },
    { HTTP_GET, "/feed.atom",    feed_atom,        ACCESS_ANY_ORIGIN },
    { HTTP_GET, "/feed.json",    feed_json,        ACCESS_ANY_ORIGIN },
    { HTTP_GET, "/article/{id}", redirect_article, ACCESS_PUBLIC },
    { HTTP_POST, "/region",      action_choose_region, ACCESS_PUBLIC },

    { HTTP_POST, "/webhooks/article-published",    webhook_article, ACCESS_PUBLIC },
    { HTTP_GET,  "/webhooks/receipts/{id}/{name}", webhook_receipt, ACCESS_PUBLIC },
    { 0 },
};
/* clang-format on */
