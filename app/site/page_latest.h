/* page_latest.h - the newest articles, which also stand in for the top stories when those cannot be had. */
#ifndef TIDINGS_SITE_PAGE_LATEST_H
#define TIDINGS_SITE_PAGE_LATEST_H

#include "app/site/page_list.h"

page_author page_latest_add;

#endif
