/* reply.h - a finished reply, and sending one.
 *
 * A finished reply is plain bytes that depend on no header of the request, so it may be kept and sent to others.
 * What does depend on the client (HEAD, 304, whether it takes gzip) is settled as it is sent. */
#ifndef TIDINGS_HTTP_REPLY_H
#define TIDINGS_HTTP_REPLY_H

#include "app/http/request.h"

bool reply_client_takes_gzip(const struct request *req);

/* Turns the request's draft into a reply, which lives in its arena. With `gzip`, a body worth it is compressed. */
enum status reply_finish(struct request *req, bool gzip, struct reply *out);

/* Compresses or expands its body, into `arena`. */
enum status reply_recode(struct arena *arena, bool gzip, struct reply *reply);

/* Writes the reply in the form that this client asked for. On failure nothing has been written. */
enum status reply_send(struct request *req, const struct reply *reply);

#endif
