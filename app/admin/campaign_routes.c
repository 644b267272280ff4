#include "app/admin/campaign_routes.h"

const struct route campaign_routes[] = { { 0 } };
