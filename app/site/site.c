#include "app/site/site.h"

/* clang-format off */
const struct route site_routes[] = {
    { HTTP_GET, "/feed",         feed_api,         ACCESS_ANY_ORIGIN },
    { HTTP_GET, "/article/{id}", redirect_article, ACCESS_PUBLIC },
    { 0 },
};
/* clang-format on */
