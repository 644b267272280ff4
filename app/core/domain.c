#include "app/core/domain.h"

#include <libpsl.h>

#include "app/core/network.h"
#include "app/core/url.h"

/* clang-format off */
/* Hosts that give each writer a subdomain, and that the Public Suffix List does not name, or did not always. */
static const char *const shared_by_subdomain[] = {
    "wordpress.com", "substack.com", "tumblr.com", "typepad.com", "livejournal.com", "medium.com", "ghost.io",
    "beehiiv.com", "micro.blog", "bearblog.dev", "hashnode.dev", "dreamwidth.org", "over-blog.com", "hatenablog.com",
    "hatenablog.jp", "tistory.com", "weebly.com", "squarespace.com", "wixsite.com", "libsyn.com", "podbean.com",
    "blogfa.com", "mataroa.blog", "neocities.org", "blogspot.com",
};

/* Hosts that give each writer a path. */
static const char *const shared_by_path[] = {
    "medium.com", "youtube.com", "reddit.com", "github.com", "gitlab.com", "dev.to", "note.com", "ameblo.jp",
    "write.as", "buttondown.email", "buttondown.com", "bsky.app", "t.me", "vimeo.com", "soundcloud.com", "flickr.com",
    "feedburner.com", "feedblitz.com", "rss.app", "feedpress.me", "megaphone.fm", "simplecast.com", "anchor.fm",
};

/* Segments that come before the writer's name on those. */
static const char *const path_prefixes[] = {
    "feed", "feeds", "rss", "r", "u", "c", "s", "user", "users", "channel", "profile", "photos",
};
/* clang-format on */

static bool is_ip_address(struct span host)
{
    return address_parse(host, &(struct address){ 0 });
}

static const psl_ctx_t *suffix_list(void)
{
    static psl_ctx_t *suffixes; /* kept for the life of the process */
    if (!suffixes)
        suffixes = psl_latest(NULL);
    return suffixes;
}

bool domain_is_within(struct arena *arena, const char *outlet, struct text_list domains)
{
    struct span rest = span_of(outlet);
    const struct span site = span_cut(&rest, "/");
    return text_list_has(domains, outlet) || (rest.len && text_list_has(domains, span_dup(arena, site)));
}

bool domain_is_public_suffix(const char *name)
{
    return name && psl_is_public_suffix2(suffix_list(), name, PSL_TYPE_ANY | PSL_TYPE_NO_STAR_RULE);
}

static const char *registrable_domain(struct arena *arena, struct span host)
{
    host.len -= span_ends_fold(host, ".");
    const char *name = span_dup(arena, host);
    const char *domain = name && !is_ip_address(host) ? psl_registrable_domain(suffix_list(), name) : NULL;
    return domain ? domain : name;
}

const char *domain_registrable(struct arena *arena, const char *url)
{
    return registrable_domain(arena, url_split(span_of(url)).host);
}

/* The label just before `site` in `host`; empty if there is none, or only "www". */
static struct span writer_label(struct span host, struct span site)
{
    struct span label = { "", 0 };
    while (host.len > site.len + 1)
        label = span_cut(&host, ".");
    return span_is(label, "www") ? span_of("") : label;
}

static struct span writer_segment(struct span path, bool shared)
{
    struct span rest = span_skip(path, 1);
    struct span segment = span_cut(&rest, "/");
    while (shared && rest.len && span_in_fold(segment, path_prefixes, COUNT_OF(path_prefixes)))
        segment = span_cut(&rest, "/");
    if (span_ends_fold(segment, ".rss"))
        segment.len -= strlen(".rss");
    return shared || span_starts(segment, "~") || span_starts(segment, "@") ? segment : span_of("");
}

const char *domain_of_outlet(struct arena *arena, const char *url)
{
    const struct url parts = url_split(span_of(url));
    const struct span site = span_of(registrable_domain(arena, parts.host));
    const bool has_subdomains = span_in_fold(site, shared_by_subdomain, COUNT_OF(shared_by_subdomain));
    const struct span label = has_subdomains ? writer_label(parts.host, site) : span_of("");
    const bool has_paths = !label.len && span_in_fold(site, shared_by_path, COUNT_OF(shared_by_path));
    struct span segment = writer_segment(parts.path, has_paths);
    if (has_paths && span_is(segment, "videos.xml")) { /* a YouTube feed names its channel in the query */
        segment = parts.query;
        span_cut(&segment, "=");
    }

    struct buf domain = buf_in(arena);
    if (label.len)
        buf_printf(&domain, "%.*s.", SPAN_ARG(label));
    buf_add_span(&domain, site);
    if (parts.port.len && (is_ip_address(site) || !span_find(site, ".")))
        buf_printf(&domain, ":%.*s", SPAN_ARG(parts.port));
    if (segment.len) /* cut, so that it fits in an index */
        buf_printf(&domain, "/%.*s", (int)(segment.len < 200 ? segment.len : 200), segment.data);
    return span_dup_lower(arena, buf_span(&domain));
}
