/* site_secret.h - keys for signing cookies and links. The site makes its secret on first use, and keeps it in the
 * database, so that every machine has it with nothing to set up. */
#ifndef TIDINGS_STORE_SITE_SECRET_H
#define TIDINGS_STORE_SITE_SECRET_H

#include "app/store/stores.h"

/* Each `purpose` has its own key, so nothing signed for one passes for another. */
enum status site_secret_read(struct db *db, struct arena *arena, const char *purpose, struct digest *out);

/* The same for a web process, which keeps the secret for as long as it does a page, and through an outage. */
enum status site_secret_current(struct stores *stores, struct arena *arena, const char *purpose, struct digest *out);

#endif
