#include "app/admin/admin_routes.h"

const struct route admin_routes[] = { { 0 } };
