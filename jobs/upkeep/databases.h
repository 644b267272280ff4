/* databases.h - a connection to each of a site's databases, whatever their schemas. */
#ifndef TIDINGS_UPKEEP_DATABASES_H
#define TIDINGS_UPKEEP_DATABASES_H

#include "app/core/settings.h"
#include "app/store/schema.h"

struct database {
    const struct schema *schema;
    struct db *db; /* NULL if the settings name none */
};

struct databases {
    struct database news, likes;
};

/* Call db_close(out->db) whether or not it succeeds. */
enum status database_open(const struct settings *settings, const struct schema *schema, struct database *out);

/* Both. A failure names the setting. Call databases_close() whether or not it succeeds. */
enum status databases_open(const struct settings *settings, struct databases *out);
void databases_close(struct databases *databases);

#endif
