/* site.h - the reader's site and the feed API. site.c says which file answers which address. */
#ifndef TIDINGS_SITE_SITE_H
#define TIDINGS_SITE_SITE_H

#include "app/http/problem.h"
#include "app/http/route.h"

extern const struct route site_routes[];

enum status feed_api(struct request *req);
enum status feed_rss(struct request *req);
enum status feed_atom(struct request *req);
enum status feed_json(struct request *req);
enum status page_latest(struct request *req);
enum status redirect_article(struct request *req);
enum status action_choose_region(struct request *req);
enum status webhook_article(struct request *req);
enum status webhook_receipt(struct request *req);

enum status page_error(struct request *req, const struct problem *problem);

#endif
