/* tidings.fcgi: the web program. It joins the routes of its parts. */
#include "app/admin/admin_routes.h"
#include "app/admin/campaign_routes.h"
#include "app/http/health.h"
#include "app/http/server.h"
#include "app/site/notify_routes.h"
#include "app/site/site.h"
#include "app/site/story_routes.h"
#include "app/site/websub.h"

int main(int argc, char **argv)
{
    static const struct route *const routes[] = { site_routes,   story_routes, websub_routes,   notify_routes,
                                                  health_routes, admin_routes, campaign_routes, NULL };
    static const struct service service = { .name = "tidings.fcgi", .routes = routes, .error_page = page_error };
    return server_main(&service, argc, argv);
}
