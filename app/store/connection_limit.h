/* connection_limit.h - what the server allows those who connect as we do. */
#ifndef TIDINGS_STORE_CONNECTION_LIMIT_H
#define TIDINGS_STORE_CONNECTION_LIMIT_H

#include "app/store/db.h"

/* For all programs together. A limit that a pooler keeps cannot be seen. */
static inline enum status connection_limit_read(struct db *db, struct arena *arena, int64_t *out)
{
    return db_number(db, arena, SQL_SESSION_LIMIT, DB_NO_ARGS, out);
}

#endif
