#include "app/site/websub.h"

const struct route websub_routes[] = { { 0 } };
