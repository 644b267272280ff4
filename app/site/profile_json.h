/* profile_json.h - everything that is stored of a reader, as they export it. */
#ifndef TIDINGS_SITE_PROFILE_JSON_H
#define TIDINGS_SITE_PROFILE_JSON_H

#include "app/store/profile.h"

enum status profile_json_add(struct buf *out, const struct profile *profile);

#endif
