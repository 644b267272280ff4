/* setup.h - making a site: its settings file, its folders, its schemas and its first account.
 *
 * Only what is missing is made, so it may be repeated, and finishes what an interrupted run began. The settings file
 * appears only once its databases are known to work, since a wrong one would never be replaced. */
#ifndef TIDINGS_UPKEEP_SETUP_H
#define TIDINGS_UPKEEP_SETUP_H

#include "app/core/settings.h"
#include "app/store/schema.h"
#include "jobs/upkeep/site_user.h"

#define SETUP_ACCOUNT "admin"

/* What is NULL takes its default. A new site needs `url` and `database`. */
struct setup_wishes {
    const char *config;
    const char *url;
    const char *database;
    const char *likes_database;
    const char *data;
    const char *user;
    bool no_likes;
};

struct setup {
    struct settings settings;
    struct site_user user;
    bool wrote_settings;
    struct schema_change news, likes;
    const char *password; /* NULL if there was an account already */
};

/* ST_INVALID if the wishes are wrong; ST_CONFLICT if the settings file is there and says otherwise. */
enum status setup_run(struct arena *arena, const struct setup_wishes *wishes, struct setup *out);

#endif
