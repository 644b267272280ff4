#include "app/admin/admin_routes.h"

#include "app/admin/export.h"
#include "app/admin/screen.h"
#include "app/admin/sign_in.h"
#include "app/http/access.h"

static enum status go_to_front(struct request *req)
{
    return screen_redirect(req, CONSOLE_PATH);
}

/* clang-format off */
const struct route admin_routes[] = {
    { HTTP_GET,  "/admin/",         go_to_front,  ACCESS_MEMBER },
    { HTTP_GET,  "/admin/sign-in",  sign_in_page, ACCESS_GUEST },
    { HTTP_POST, "/admin/sign-in",  sign_in,      ACCESS_GUEST },
    { HTTP_POST, "/admin/sign-out", sign_out,     ACCESS_MEMBER },

    /* An address may hold a password, which an export must keep. */
    { HTTP_GET,  "/admin/sources.opml", export_opml, ACCESS_ADMIN },
    { HTTP_GET,  "/api/sources.opml",   export_opml, ACCESS_ADMIN },
    { 0 },
};
/* clang-format on */
