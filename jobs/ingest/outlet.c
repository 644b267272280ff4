#include "jobs/ingest/outlet.h"

#include <libpsl.h>

#include "app/core/network.h"
#include "app/core/url.h"
#include "app/core/utf8.h"
#include "app/store/publisher.h"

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

static const char *const title_separators[] = { " - ", " – ", " — ", " | ", ": ", " > ", " » ", " / ", " · " };
/* clang-format on */

static bool is_ip_address(struct span host)
{
    return address_parse(host, &(struct address){ 0 });
}

static const char *registrable_domain(struct arena *arena, struct span host)
{
    static psl_ctx_t *suffixes; /* kept for the life of the process */
    if (!suffixes)
        suffixes = psl_latest(NULL);
    host.len -= span_ends_fold(host, ".");
    const char *name = span_dup(arena, host);
    const char *domain = name && !is_ip_address(host) ? psl_registrable_domain(suffixes, name) : NULL;
    return domain ? domain : name;
}

const char *outlet_site(struct arena *arena, const char *url)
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

const char *outlet_domain(struct arena *arena, const char *url)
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

static struct span next_title_part(struct span *rest)
{
    struct span part = *rest;
    size_t separator_len = 0;
    for (size_t i = 0; i < COUNT_OF(title_separators); i++) {
        const char *at = span_find(part, title_separators[i]);
        if (at) {
            part.len = (size_t)(at - part.data);
            separator_len = strlen(title_separators[i]);
        }
    }
    *rest = span_skip(*rest, part.len + separator_len);
    return span_trim(part);
}

/* The length of the longest run of letters and digits that the two have in common, or of the part's initials. */
static size_t likeness(struct arena *arena, struct span part, struct span label)
{
    struct buf letters = buf_in(arena);
    struct buf initials = buf_in(arena);
    for (size_t i = 0; i < part.len; i++) {
        if (!ascii_is_alnum(part.data[i]))
            continue;
        buf_add_char(&letters, ascii_lower(part.data[i]));
        if (i == 0 || part.data[i - 1] == ' ')
            buf_add_char(&initials, ascii_lower(part.data[i]));
    }
    if (initials.len > 1 && span_equal(buf_span(&initials), label))
        return 2 * label.len;
    size_t best = 0;
    for (size_t start = 0; start < label.len; start++)
        while (letters.len && start + best < label.len &&
               memmem(letters.data, letters.len, label.data + start, best + 1))
            best++;
    return best;
}

const char *outlet_name(struct arena *arena, const char *title, const char *domain)
{
    struct span labels = span_of(domain);
    const char *slash = span_find(labels, "/");
    const struct span label = slash ? span_of(slash + 1) : span_cut(&labels, ".");

    struct span name = span_of(title);
    size_t best = 2; /* two letters in common is chance */
    for (struct span rest = name; rest.len;) {
        const struct span part = next_title_part(&rest);
        const size_t score = likeness(arena, part, label);
        if (score > best) {
            best = score;
            name = part;
        }
    }
    return utf8_line(arena, name, PUBLISHER_NAME_MAX);
}

struct source_address outlet_address(struct arena *arena, const char *url)
{
    return (struct source_address){ url, FINGERPRINT(span_of(url_identity(arena, url))), outlet_site(arena, url) };
}
