#include "jobs/fetch/reply.h"

#include "app/core/url.h"
#include "jobs/fetch/schedule.h"
#include "jobs/parse/discover.h"

static const char *meaning_of(int code)
{
    switch (code) {
    case 304:
        return "it says \"not modified\" when asked for the whole feed";
    case 401:
        return "it wants a user name and password";
    case 403:
        return "the server forbids it";
    case 404:
        return "not found";
    case 410:
        return "gone for good";
    case 429:
        return "too many requests";
    case 451:
        return "withheld for legal reasons";
    case 503:
        return "the server is unavailable";
    default:
        return code >= 500 ? "an error on the server" : code >= 400 ? "the server refuses" : "a redirect to nowhere";
    }
}

enum status reply_check(const struct fetch_reply *reply)
{
    if (reply->st != ST_OK)
        return status_fail(reply->st, "%s", reply->cause ? reply->cause : "out of memory");
    if (reply->code / 100 == 2)
        return ST_OK;
    const char *meaning = discover_is_bot_check(reply->body) ? "blocked by a bot check" : meaning_of(reply->code);
    return status_fail(ST_UNAVAILABLE, "%s (HTTP %d)", meaning, reply->code);
}

int64_t reply_wait(const struct fetch_reply *reply)
{
    if (reply->st != ST_OK || reply->code < 400)
        return 0;
    if (reply->retry_after < 0)
        return reply->code == 429 ? PAUSE_AFTER_BARE_429 : 0;
    return reply->retry_after < LONGEST_RETRY_AFTER ? reply->retry_after : LONGEST_RETRY_AFTER;
}

struct feed_input reply_as_input(struct arena *arena, const struct fetch_settings *settings,
                                 const struct fetch_reply *reply, const char *timezone)
{
    return (struct feed_input){
        .body = reply->body,
        .url = url_clean(arena, reply->url), /* so that the source's password is not in its relative links */
        .content_type = reply->content_type,
        .timezone = timezone,
        .max_items = (size_t)settings->max_items,
    };
}
