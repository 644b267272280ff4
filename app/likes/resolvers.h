/* resolvers.h - the fields of schema.graphql. */
#ifndef TIDINGS_LIKES_RESOLVERS_H
#define TIDINGS_LIKES_RESOLVERS_H

#include "app/http/request.h"
#include "app/likes/graphql/graphql.h"
#include "app/likes/viewer.h"

enum { URLS_MAX = 200, MUTATIONS_MAX = 10 }; /* in one request */

/* The resolvers' context. A failure that HTTP has a status for leaves it in req->status. */
struct like_call {
    struct request *req;
    struct viewer viewer;

    /* Every entity that the query names, each once. They are all read when the first count or vote is needed. */
    struct like_entity **entities;
    size_t entity_count;
    bool was_read;
};

extern const struct gql_binding like_bindings[];

/* Gathers the addresses of a planned operation. False, with the operation's errors, if it asks for too much. */
bool resolvers_prepare(struct like_call *call, struct gql_operation *operation);

/* Decides how a failure is told: sets req->status unless it is set, and returns the error's code. The cause of a
 * failure of ours is logged, and replaced by one that is fit for the client. */
const char *resolvers_explain(struct request *req, enum status st);

#endif
