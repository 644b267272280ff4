/* profile_edit.h - the changes that a reader can make to their profile, by name. */
#ifndef TIDINGS_SITE_PROFILE_EDIT_H
#define TIDINGS_SITE_PROFILE_EDIT_H

#include "app/http/request.h"
#include "app/store/profile.h"

struct profile_edit {
    struct profile_change change;
    const char *undo; /* for a mute, the query that names it: "publisher=12" */
};

/* `form` has its parameters. ST_NOT_FOUND for no such name; ST_INVALID names a parameter. */
enum status profile_edit_read(const struct request *req, struct span name, struct span form, struct profile_edit *out);

/* That of opening an article. ST_NOT_FOUND if it is gone. */
enum status profile_edit_for_click(const struct request *req, int64_t article_id, struct profile_change *out);

#endif
