/* What /openapi.json says of the public JSON routes, whose handlers are in app/site and app/http. */
#include "app/admin/console.h"

/* clang-format off */
#define VIEW_FIELDS \
    { "region", FIELD_REGION, .help = "A country code, a subdivision such as US-VT, or all. Inferred if absent." }, \
    { "category", FIELD_CATEGORY, .help = "Matches any of an article's." }, \
    { "limit", FIELD_INT, .help = "20 by default.", .min = 1, .max = 100 }, \
    { "cursor", FIELD_LINE, .help = "The next_cursor of the page before." }
#define PAGE_FIELD { "page", FIELD_INT, .help = "In place of cursor; covers the newest 2,000.", .min = 1, .max = 2000 }

static const struct outside_route routes[] = {
    { "feed_get", HTTP_GET, "/feed", "The newest articles", FIELDS(VIEW_FIELDS, PAGE_FIELD), .reply = "ArticlePage" },
    { "json_feed_get", HTTP_GET, "/feed.json", "The newest articles, as JSON Feed 1.1", FIELDS(VIEW_FIELDS, PAGE_FIELD),
      .reply = "{version:url title:text home_page_url:url feed_url:url next_url?:url items:[any]}",
      .type = "application/feed+json" },
    { "article_publish", HTTP_POST, "/webhooks/article-published", "Post, update or retract a publisher's articles",
      FIELDS({ "publisher", FIELD_ID, .required = true }, { "dry_run", FIELD_FLAG, .help = "Check, and store nothing." }),
      "(Posting [Posting] {data:(Posting [Posting])})", "{id:id accepted:int duplicate:bool status_url:url}",
      HTTP_ACCEPTED, .other_reply = "{dry_run:bool items:[Fate]}", .signed_as_webhook = true },
    { "receipt_get", HTTP_GET, "/webhooks/receipts/{id}/{name}", "What came of a post",
      .reply = "{id:id state:waiting|done|failed received_at:time items:[Fate]?}" },
    { "health_get", HTTP_GET, "/healthz", "Whether the program runs", .reply = "{status:text}" },
    { "readiness_get", HTTP_GET, "/readyz", "Whether it can serve", .reply = "{status:ok|degraded}" },
    { 0 },
};

static const struct shape shapes[] = {
    { "Article", "{id:id title:text summary:text? author:text? url:url published_at:time region:text? regions:[text]"
                 " language:text? category:text categories:[text] labels:[paywalled|sponsored]"
                 " publisher:{id:id name:text url:url} thumbnail:{small:url medium:url large:url}?"
                 " media:[{url:url type:text?}] story_id:id?}" },
    { "ArticlePage", "{articles:[Article] next_cursor:text? current_page?:int total_pages?:int}" },
    { "Posting", "{url:url title?:text guid?:text summary?:text content?:text author?:text language?:text"
                 " published_at?:(text number) image?:url category?:text tags?:[text] retracted?:bool}" },
    { "Fate", "{url:url id:id? fate:added|updated|unchanged|retracted|removed|refused}" },
    { 0 },
};
/* clang-format on */

const struct console_part reader_part = { "Public", .shapes = shapes, .outside = routes };
