#include "app/http/webhook_sender.h"

#include "app/core/signature.h"

static struct span header(const struct request *req, const char *variable)
{
    return span_trim(span_of(gateway_variable(req->gateway, variable)));
}

struct span webhook_message_id(const struct request *req)
{
    return header(req, "HTTP_WEBHOOK_ID");
}

static enum status check_bearer(struct span token, struct text_list secrets)
{
    if (!token.len)
        return status_fail(ST_DENIED, "sign the request as Standard Webhooks, or send Authorization: Bearer SECRET");
    bool found = false;
    for (size_t i = 0; i < secrets.count; i++)
        found |= secrets_equal(token, span_of(secrets.items[i]));
    return found ? ST_OK : status_fail(ST_DENIED, "the bearer token is not the secret");
}

enum status webhook_check_sender(struct request *req, struct text_list secrets)
{
    const struct span signature = header(req, "HTTP_WEBHOOK_SIGNATURE");
    const struct signed_message message = { webhook_message_id(req), header(req, "HTTP_WEBHOOK_TIMESTAMP"),
                                            req->content };
    const enum status st = signature.len ? signature_check(secrets, &message, signature, clock_now())
                                         : check_bearer(request_bearer(req), secrets);
    if (st != ST_OK)
        req->status = HTTP_UNAUTHORIZED;
    return st;
}
