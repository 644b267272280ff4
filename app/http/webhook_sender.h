/* webhook_sender.h - whether a webhook's sender holds a secret. */
#ifndef TIDINGS_HTTP_WEBHOOK_SENDER_H
#define TIDINGS_HTTP_WEBHOOK_SENDER_H

#include "app/http/request.h"

/* By a Standard Webhooks signature or, if there is none, the secret as a bearer token. Fails with a 401. */
enum status webhook_check_sender(struct request *req, struct text_list secrets);

/* Its webhook-id; empty if it gave none. */
struct span webhook_message_id(const struct request *req);

#endif
