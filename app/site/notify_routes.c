#include "app/site/notify_routes.h"

const struct route notify_routes[] = { { 0 } };
