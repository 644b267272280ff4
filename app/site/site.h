/* site.h - the reader's site and its API. site.c says which function answers which address, and app/main.c joins
 * that table with those of stories, alerts, WebSub and the console. */
#ifndef TIDINGS_SITE_SITE_H
#define TIDINGS_SITE_SITE_H

#include "app/http/problem.h"
#include "app/http/route.h"

#define CACHE_PERSONALLY "private, no-cache" /* for a reply that the reader's next choice changes */

extern const struct route site_routes[];

typedef enum status site_handler(struct request *req);

site_handler feed_api, feed_rss, feed_atom, feed_json, search_api, search_rss, publisher_rss, story_rss, for_you_api;
site_handler page_front, page_latest, page_story, page_publisher, page_results, page_about, page_privacy;
site_handler page_for_you, page_following, page_saved, page_settings;
site_handler profile_get, profile_create, profile_delete, profile_act, profile_move, profile_join;
site_handler action_choose_region, action_choose_language, redirect_article;
site_handler file_robots, file_sitemap, file_manifest, file_theme, file_logo, file_favicon;
site_handler webhook_article, webhook_receipt;

enum status page_move_code(struct request *req, const char *code);
enum status page_error(struct request *req, const struct problem *problem);

#endif
