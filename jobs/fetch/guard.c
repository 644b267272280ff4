#include "jobs/fetch/guard.h"

#include "app/core/url.h"

enum status guard_check_url(const struct fetch_settings *settings, const char *url)
{
    if (!url_is_web(url))
        return status_fail(ST_DENIED, "not an http or https address");
    const struct span host = url_split(span_of(url)).host;
    const bool needs_no_dns = address_parse(host, &(struct address){ 0 }) || span_is_fold(host, "localhost") ||
                              span_ends_fold(host, ".localhost");
    return settings->public || needs_no_dns ? ST_OK : guard_refusal(settings);
}

bool guard_allows(const struct fetch_settings *settings, const struct address *address)
{
    return network_list_contains(settings->allow, address) || (settings->public && address_is_public(address));
}

enum status guard_refusal(const struct fetch_settings *settings)
{
    return status_fail(ST_DENIED, "refused: %s, and fetch.allow does not list the address",
                       settings->public ? "it is not on the public internet" : "fetch.public is off");
}
