/* What /openapi.json says of the public JSON routes, whose handlers are in app/site and app/http. */
#include "app/admin/console.h"

#define TYPE_FORM "application/x-www-form-urlencoded"

/* clang-format off */
#define VIEW_FIELDS \
    { "region", FIELD_REGION, .help = "A country code, a subdivision such as US-VT, or all. Inferred if absent." }, \
    { "category", FIELD_CATEGORY, .help = "Matches any of an article's." }, \
    { "limit", FIELD_INT, .help = "20 by default.", .min = 1, .max = 100 }, \
    { "cursor", FIELD_LINE, .help = "The next_cursor of the page before." }
#define PAGE_FIELD { "page", FIELD_INT, .help = "In place of cursor; covers the newest 2,000.", .min = 1, .max = 2000 }
#define ARTICLE_MEMBERS \
    "id:id title:text summary:text? author:text? url:url published_at:time region:text? regions:[text]" \
    " language:text? category:text categories:[text] labels:[paywalled|sponsored] publisher:{id:id name:text url:url}" \
    " thumbnail:{small:url medium:url large:url}? media:[{url:url type:text?}] story_id:id?"
#define STORY_MEMBERS \
    "id:id title:text article_count:int publisher_count:int first_published_at:time last_published_at:time" \
    " broke_at:time? breaking:bool trending:bool pinned:bool"

static const struct outside_route routes[] = {
    { "feed_get", HTTP_GET, "/feed", "The newest articles", FIELDS(VIEW_FIELDS, PAGE_FIELD), .reply = "ArticlePage" },
    { "json_feed_get", HTTP_GET, "/feed.json", "The newest articles, as JSON Feed 1.1", FIELDS(VIEW_FIELDS, PAGE_FIELD),
      .reply = "{version:url title:text home_page_url:url feed_url:url next_url?:url items:[any]}",
      .type = "application/feed+json" },
    { "stories_get", HTTP_GET, "/stories", "Ranked stories",
      FIELDS(VIEW_FIELDS, { "sort", FIELD_CHOICE, .choices = CHOICES("top", "trending") }),
      .reply = "{stories:[{" STORY_MEMBERS " articles:[Article]}] next_cursor:text?}" },
    { "story_get", HTTP_GET, "/stories/{id}", "A story's full coverage",
      .reply = "{" STORY_MEMBERS " lead:Article articles:[{" ARTICLE_MEMBERS " copies:[Article]}]}" },
    { "search_get", HTTP_GET, "/search", "The articles that match a query",
      FIELDS({ "q", .type = FIELD_LINE }, { "publisher", .type = FIELD_ID },
             { "from", FIELD_LINE, .help = "A date or a time." }, { "to", FIELD_LINE, .help = "A date or a time." },
             { "sort", FIELD_CHOICE, .choices = CHOICES("relevance", "time") }, VIEW_FIELDS),
      .reply = "ArticlePage" },
    { "for_you_get", HTTP_GET, "/for-you", "Articles for the reader whose cookie is sent", FIELDS(VIEW_FIELDS),
      .reply = "{articles:[{" ARTICLE_MEMBERS " reason:{kind:text subject:text? text:text}}] next_cursor:text?"
               " personalized:bool fallback:no_profile|unavailable|busy?}" },
    { "profile_get", HTTP_GET, "/profile", "All that is kept of the reader whose cookie is sent", .reply = "Profile" },
    { "profile_create", HTTP_POST, "/profile", "Make a profile, and set its cookie", .reply = "Profile" },
    { "profile_delete", HTTP_DELETE, "/profile", "Erase the profile", .status = HTTP_NO_CONTENT },
    { "profile_erase", HTTP_POST, "/profile/erase", "Erase the profile, from a form", .status = HTTP_NO_CONTENT },
    { "profile_move", HTTP_POST, "/profile/move", "Get a code that takes the profile to another browser",
      .reply = "{code:text expires_in:int}" },
    { "profile_join", HTTP_POST, "/profile/join", "Use such a code", .body = "{code:text}", .reply = "Profile",
      .body_type = TYPE_FORM },
    { "profile_change", HTTP_POST, "/profile/{name}",
      "Change the profile: follow, unfollow, mute, unmute, save, unsave, languages, signal, learn, pause or forget",
      .body = "{topic?:text publisher?:id word?:text article?:id language?:[text] kind?:read|share|like seconds?:int}",
      .reply = "Profile", .body_type = TYPE_FORM },
    { "manifest_get", HTTP_GET, "/manifest.webmanifest", "The site as a web app", .reply = "any",
      .type = "application/manifest+json" },
    { "article_publish", HTTP_POST, "/webhooks/article-published", "Post, update or retract a publisher's articles",
      FIELDS({ "publisher", FIELD_ID, .required = true },
             { "dry_run", FIELD_FLAG, .help = "Check, and store nothing." }),
      "(Posting [Posting] {data:(Posting [Posting])})", "{id:id accepted:int duplicate:bool status_url:url}",
      HTTP_ACCEPTED, .other_reply = "{dry_run:bool items:[Fate]}", .signed_as_webhook = true },
    { "receipt_get", HTTP_GET, "/webhooks/receipts/{id}/{name}", "What came of a post",
      .reply = "{id:id state:waiting|done|failed received_at:time items:[Fate]?}" },
    { "health_get", HTTP_GET, "/healthz", "Whether the program runs", .reply = "{status:text}" },
    { "jobs_health_get", HTTP_GET, "/healthz/jobs", "Whether every job runs; 503 if not", .reply = "{status:text}" },
    { "readiness_get", HTTP_GET, "/readyz", "Whether it can serve", .reply = "{status:ok|degraded}" },
    { 0 },
};

static const struct shape shapes[] = {
    { "Article", "{" ARTICLE_MEMBERS "}" },
    { "ArticlePage", "{articles:[Article] next_cursor:text? current_page?:int total_pages?:int}" },
    { "Choices", "{topics:[text] publishers:[id] words:[text]}" },
    { "Profile", "{created_at:time followed:Choices muted:Choices languages:[text] saved_articles:[id]"
                 " opened_stories:[id] learns:bool taste:[{topic:text? publisher:id? points:int}]}" },
    { "Posting", "{url:url title?:text guid?:text summary?:text content?:text author?:text language?:text"
                 " published_at?:(text number) image?:url category?:text tags?:[text] retracted?:bool}" },
    { "Fate", "{url:url id:id? fate:added|updated|unchanged|retracted|removed|refused}" },
    { 0 },
};
/* clang-format on */

const struct console_part reader_part = { "Public", .shapes = shapes, .outside = routes };
