/* menu.h - links to the other regions and categories that have articles. Each keeps the other half of the view. */
#ifndef TIDINGS_SITE_MENU_H
#define TIDINGS_SITE_MENU_H

#include "app/http/request.h"
#include "app/http/template.h"
#include "app/store/view.h"

/* Both append list items that link to `path`. The current choice is always among them. */
enum status menu_add_regions(struct safe_html *items, const struct request *req, const char *path, struct view current);
enum status menu_add_categories(struct safe_html *items, const struct request *req, const char *path,
                                struct view current);

#endif
