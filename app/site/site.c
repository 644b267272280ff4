#include "app/site/site.h"

/* clang-format off */
const struct route site_routes[] = {
    { HTTP_GET,    "/feed",                          feed_api,               ACCESS_ANY_ORIGIN },
    { HTTP_GET,    "/article/{id}",                  redirect_article,       ACCESS_PUBLIC },
    { HTTP_GET,    "/feed.rss",                      feed_rss,               ACCESS_ANY_ORIGIN },
    { HTTP_GET,    "/feed.atom",                     feed_atom,              ACCESS_ANY_ORIGIN },
    { HTTP_GET,    "/feed.json",                     feed_json,              ACCESS_ANY_ORIGIN },
    { HTTP_GET,    "/search",                        search_api,             ACCESS_ANY_ORIGIN },
    { HTTP_GET,    "/search.rss",                    search_rss,             ACCESS_ANY_ORIGIN },
    { HTTP_GET,    "/for-you",                       for_you_api,            ACCESS_PUBLIC },
    { HTTP_GET,    "/story/{id}.rss",                story_rss,              ACCESS_ANY_ORIGIN },
    { HTTP_GET,    "/publisher/{id}.rss",            publisher_rss,          ACCESS_ANY_ORIGIN },

    { HTTP_GET,    "/",                              page_front,             ACCESS_PUBLIC },
    { HTTP_GET,    "/latest",                        page_latest,            ACCESS_PUBLIC },
    { HTTP_GET,    "/story/{id}",                    page_story,             ACCESS_PUBLIC },
    { HTTP_GET,    "/publisher/{id}",                page_publisher,         ACCESS_PUBLIC },
    { HTTP_GET,    "/results",                       page_results,           ACCESS_PUBLIC },
    { HTTP_GET,    "/my/news",                       page_for_you,           ACCESS_PUBLIC },
    { HTTP_GET,    "/my/following",                  page_following,         ACCESS_PUBLIC },
    { HTTP_GET,    "/my/saved",                      page_saved,             ACCESS_PUBLIC },
    { HTTP_GET,    "/my/settings",                   page_settings,          ACCESS_PUBLIC },
    { HTTP_GET,    "/about",                         page_about,             ACCESS_PUBLIC },
    { HTTP_GET,    "/privacy",                       page_privacy,           ACCESS_PUBLIC },

    { HTTP_GET,    "/profile",                       profile_get,            ACCESS_PUBLIC },
    { HTTP_POST,   "/profile",                       profile_create,         ACCESS_PUBLIC },
    { HTTP_DELETE, "/profile",                       profile_delete,         ACCESS_PUBLIC },
    { HTTP_POST,   "/profile/erase",                 profile_delete,         ACCESS_PUBLIC },
    { HTTP_POST,   "/profile/move",                  profile_move,           ACCESS_PUBLIC },
    { HTTP_POST,   "/profile/join",                  profile_join,           ACCESS_PUBLIC },
    { HTTP_POST,   "/profile/{name}",                profile_act,            ACCESS_PUBLIC },
    { HTTP_POST,   "/region",                        action_choose_region,   ACCESS_PUBLIC },
    { HTTP_POST,   "/language",                      action_choose_language, ACCESS_PUBLIC },

    { HTTP_GET,    "/robots.txt",                    file_robots,            ACCESS_PUBLIC },
    { HTTP_GET,    "/sitemap.xml",                   file_sitemap,           ACCESS_PUBLIC },
    { HTTP_GET,    "/manifest.webmanifest",          file_manifest,          ACCESS_PUBLIC },
    { HTTP_GET,    "/theme.css",                     file_theme,             ACCESS_PUBLIC },
    { HTTP_GET,    "/logo",                          file_logo,              ACCESS_PUBLIC },
    { HTTP_GET,    "/favicon.ico",                   file_favicon,           ACCESS_PUBLIC },

    { HTTP_POST,   "/webhooks/article-published",    webhook_article,        ACCESS_PUBLIC },
    { HTTP_GET,    "/webhooks/receipts/{id}/{name}", webhook_receipt,        ACCESS_PUBLIC },
    { 0 },
};
/* clang-format on */
