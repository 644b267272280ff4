/* tidings.fcgi: the web program. It joins the routes of its parts. */
#include <stdlib.h>

#include "app/admin/admin_routes.h"
#include "app/admin/campaign_routes.h"
#include "app/admin/console.h"
#include "app/http/access.h"
#include "app/http/server.h"
#include "app/site/health.h"
#include "app/site/notify_routes.h"
#include "app/site/site.h"
#include "app/site/story_routes.h"
#include "app/site/websub.h"

static enum status error_page(struct request *req, const struct problem *problem)
{
    return access_is_console(req->path) ? screen_error(req, problem) : page_error(req, problem);
}

int main(int argc, char **argv)
{
    struct arena arena = arena_make(MIB);
    const struct route *declared = console_routes(&arena);
    const struct route *const routes[] = { site_routes,  story_routes,    websub_routes, notify_routes, health_routes,
                                           admin_routes, campaign_routes, declared,      NULL };
    const struct service service = { .name = "tidings.fcgi", .routes = routes, .error_page = error_page };
    const int code = declared ? server_main(&service, argc, argv) : EXIT_FAILURE;
    arena_free(&arena);
    return code;
}
