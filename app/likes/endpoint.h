/* endpoint.h - /graphql, by the GraphQL over HTTP specification. Every failure is told as GraphQL's "errors". */
#ifndef TIDINGS_LIKES_ENDPOINT_H
#define TIDINGS_LIKES_ENDPOINT_H

#include "app/http/request.h"

enum status endpoint_serve(struct request *req);

#endif
