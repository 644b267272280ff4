#include "app/site/story_routes.h"

const struct route story_routes[] = { { 0 } };
