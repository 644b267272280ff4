#include "app/admin/console.h"

const struct console_part campaign_part = { .title = "Campaigns" };
