#include "app/core/tracking.h"

#include "app/core/buf.h"

/* clang-format off */
static const char *const tracker_prefixes[] = {
    "utm_", "mtm_", "pk_", "itm_", "hsa_", "_hs", "ns_", "sa-ns_", "at_", "ga_", "wt_", "wt.", "ocid", "__twitter",
    "guce_", "oly_", "vero_",
};

static const char *const tracker_names[] = {
    "fbclid", "gclid", "gclsrc", "dclid", "gbraid", "wbraid", "msclkid", "yclid", "twclid", "ttclid", "igshid", "igsh",
    "mc_cid", "mc_eid", "mkt_tok", "_ga", "_gl", "_openstat", "srsltid", "xtor", "xtref", "cmp", "cmpid", "ncid",
    "icid", "intcmp", "mbid", "smid", "smtyp", "ito", "ftag", "sr_share", "guccounter", "ref_src", "ref_url",
    "traffic_source", "wprss", "feedtype", "feedname", "maca", "echobox", "phpsessid", "jsessionid",
};

static const char *const referrer_names[] = {
    "ref", "referer", "referrer", "source", "src", "from", "via", "partner", "emc", "mod", "cid", "campaign", "medium",
    "channel", "origin", "track", "rss", "feed",
};
/* clang-format on */

static bool names_a_feed(struct span value)
{
    return span_starts_fold(value, "rss") || span_ends_fold(value, "rss") || span_is_fold(value, "atom") ||
           span_is_fold(value, "feed") || span_is_fold(value, "feeds") || span_is_fold(value, "feedburner");
}

static bool is_tracker(struct span parameter)
{
    struct span value = parameter;
    struct span name = span_cut(&value, "=");
    if (span_starts(name, "amp;")) /* "&amp;" escaped once too often */
        name = span_skip(name, strlen("amp;"));

    if (span_is_fold(name, "rss") && (!value.len || span_is(value, "1") || span_is(value, "true")))
        return true;
    if (name.len == parameter.len) /* a bare word is a fragment's anchor or a page's name */
        return false;
    for (size_t i = 0; i < COUNT_OF(tracker_prefixes); i++)
        if (span_starts_fold(name, tracker_prefixes[i]))
            return true;
    return span_in_fold(name, tracker_names, COUNT_OF(tracker_names)) ||
           (span_in_fold(name, referrer_names, COUNT_OF(referrer_names)) && names_a_feed(value));
}

/* Some systems append "?utm_source=..." to an address that already has a query or a fragment. */
static struct span without_appended_tracker(struct span parameter)
{
    struct span appended = parameter;
    const struct span head = span_cut(&appended, "?");
    return appended.len && is_tracker(appended) ? head : parameter;
}

struct span tracking_strip(struct arena *arena, struct span parameters)
{
    struct buf kept = buf_in(arena);
    while (parameters.len) {
        const struct span parameter = without_appended_tracker(span_cut(&parameters, "&"));
        if (parameter.len && !is_tracker(parameter)) {
            buf_add_text(&kept, kept.len ? "&" : "");
            buf_add_span(&kept, parameter);
        }
    }
    return buf_span(&kept);
}

struct span tracking_strip_path(struct span path)
{
    const char *session = span_find_fold(path, ";jsessionid=");
    return session ? (struct span){ path.data, (size_t)(session - path.data) } : path;
}
