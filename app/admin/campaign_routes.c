#include "app/admin/campaign_routes.h"

#include "app/admin/campaign_part.h"

/* The rest follow from campaign_part.c. */
const struct route campaign_routes[] = {
    { HTTP_POST, "/admin/campaigns/new", campaigns_try_draft, ACCESS_CAMPAIGNS },
    { HTTP_GET, "/admin/subscribers/{id}/export", subscribers_download, ACCESS_CAMPAIGNS },
    { 0 },
};
