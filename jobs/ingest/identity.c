#include "jobs/ingest/identity.h"

#include <endian.h>

#include "app/core/key_map.h"
#include "app/core/url.h"
#include "jobs/ingest/outlet.h"

/* Where each of a candidate's keys leads. */
struct leads {
    const struct known_article *to[KEYS_PER_ITEM];
    bool buried[KEYS_PER_ITEM];
};

struct deciding {
    struct arena *arena;
    struct identification *batch;
    const struct intake_found *found;
    struct leads *leads; /* by candidate */
    bool *taken;         /* by known article */
};

static struct span number_part(const uint64_t *big_endian)
{
    return (struct span){ (const char *)big_endian, sizeof *big_endian };
}

static struct span fragment_of(const char *url)
{
    return url_split(span_of(url)).fragment;
}

struct fingerprint identity_content_key(int64_t publisher_id, unix_time published_at, const char *title,
                                        const char *summary)
{
    if (!title || !summary)
        return (struct fingerprint){ { 0 } };
    const uint64_t publisher = htobe64((uint64_t)publisher_id);
    const uint64_t day = htobe64((uint64_t)(published_at / DAY));
    return FINGERPRINT(span_of("content"), number_part(&publisher), number_part(&day), span_of(title),
                       span_of(summary));
}

bool identity_owns(struct arena *arena, const struct intake_source *source, const char *url)
{
    const char *outlet = domain_of_outlet(arena, url);
    return domain_is_within(arena, outlet, source->domains) && !text_list_has(source->ceded, outlet);
}

/* What a template prints when it has no id to give. */
static bool is_placeholder(const char *guid)
{
    static const char *const words[] = { "", "0", "-", "none", "null", "nil", "undefined", "false", "guid", "n/a" };
    return span_in_fold(span_of(guid), words, COUNT_OF(words));
}

enum status identity_prepare(struct arena *arena, const struct intake_source *source, const struct ingest_batch *batch,
                             unix_time now, struct identification *out)
{
    const size_t count = batch->count;
    const char *home = url_identity(arena, url_normalize(arena, batch->home_url));
    struct candidate *candidates = arena_alloc_array(arena, count, sizeof *candidates);
    struct fingerprint *keys = arena_alloc_array(arena, count, KEYS_PER_ITEM * sizeof *keys);
    *out = (struct identification){ source, candidates, 0, keys, batch->guids_suspect };
    const uint64_t source_id = htobe64((uint64_t)source->id);

    for (size_t i = 0; candidates && keys && i < count; i++) {
        const struct item *item = &batch->items[i];
        if (!item->url)
            continue;
        /* The first day of 1970 is how a missing date gets printed. */
        const unix_time published_at = item->published_at > DAY && item->published_at < now ? item->published_at : now;
        const char *page = url_identity(arena, item->url);
        const bool on_front_page = page && (!strpbrk(page, "/?#") || text_equal(page, home));
        const struct span fragment = fragment_of(item->url);
        keys[KEY_PAGE] = intake_identity_key(page);
        if (fragment.len || on_front_page)
            keys[KEY_PART] =
                FINGERPRINT(span_of("url"), span_of(page), fragment, span_of(fragment.len ? NULL : item->title));
        if (!is_placeholder(item->guid))
            keys[KEY_GUID] = FINGERPRINT(span_of("guid"), number_part(&source_id), span_of(item->guid));
        keys[KEY_CONTENT] = identity_content_key(source->publisher_id, published_at, item->title, item->summary);
        candidates[out->count++] = (struct candidate){
            .item = item, .published_at = published_at, .keys = keys, .on_front_page = on_front_page
        };
        keys += KEYS_PER_ITEM;
    }
    return arena_status(arena);
}

static bool is_ours(const struct deciding *deciding, const struct known_article *known)
{
    return known->record.publisher_id == deciding->batch->source->publisher_id;
}

static bool is_listed(const struct known_article *known)
{
    return fingerprint_is_set(known->listing.item_key);
}

static bool may_lead_to(const struct deciding *deciding, const struct candidate *candidate, size_t kind,
                        const struct known_article *known)
{
    if (kind == KEY_GUID)
        return is_ours(deciding, known);
    if (kind == KEY_CONTENT) /* one source may well repeat a title: "Road closures today" */
        return is_ours(deciding, known) &&
               (!is_listed(known) || known->record.origin_id != deciding->batch->source->id);
    /* Another publisher cannot take an owner's address away by making it an alias of its own article. */
    return fingerprint_equal(known->record.url_key, candidate->keys[kind]) || is_ours(deciding, known) ||
           !identity_owns(deciding->arena, deciding->batch->source, candidate->item->url);
}

static void gather_leads(const struct deciding *deciding)
{
    const struct intake_found *found = deciding->found;
    for (size_t i = 0; i < found->buried.count; i++) {
        const size_t key = (size_t)found->buried.items[i];
        deciding->leads[key / KEYS_PER_ITEM].buried[key % KEYS_PER_ITEM] = true;
    }
    for (size_t i = 0; i < found->count; i++) {
        const struct known_article *known = &found->articles[i];
        for (size_t j = 0; j < known->keys.count; j++) {
            const size_t key = (size_t)known->keys.items[j];
            const struct candidate *candidate = &deciding->batch->candidates[key / KEYS_PER_ITEM];
            const struct known_article **lead = &deciding->leads[key / KEYS_PER_ITEM].to[key % KEYS_PER_ITEM];
            const bool direct = fingerprint_equal(known->record.url_key, deciding->batch->keys[key]);
            if ((!*lead || direct) && may_lead_to(deciding, candidate, key % KEYS_PER_ITEM, known))
                *lead = known;
        }
    }
}

/* A live blog's entries share a page: each has its own fragment and title. "#comments" makes no second article. */
static bool is_another_part(const struct item *item, const char *url, const char *title)
{
    const struct span ours = fragment_of(item->url);
    const struct span theirs = fragment_of(url);
    return ours.len && theirs.len && !span_equal(ours, theirs) && !text_equal(item->title, title);
}

static bool is_taken(const struct deciding *deciding, const struct known_article *known)
{
    return deciding->taken[known - deciding->found->articles];
}

static void take(const struct deciding *deciding, struct candidate *candidate, const struct known_article *known)
{
    candidate->fate = is_taken(deciding, known) ? FATE_REPEAT : FATE_KNOWN;
    candidate->known = known;
    deciding->taken[known - deciding->found->articles] = true;
}

static void match_address(const struct deciding *deciding, struct key_map *earlier, struct candidate *candidate,
                          const struct leads *leads)
{
    const struct known_article *page = leads->to[KEY_PAGE];
    const struct candidate *first = *key_map_slot(earlier, candidate->keys[KEY_PAGE]);
    const bool shares_page = candidate->on_front_page || leads->to[KEY_PART] || leads->buried[KEY_PART] ||
                             (page ? is_another_part(candidate->item, page->record.url, page->record.title)
                                   : first && is_another_part(candidate->item, first->item->url, first->item->title));
    const size_t kind = shares_page ? KEY_PART : KEY_PAGE;
    candidate->url_key = candidate->keys[kind];

    void **slot = key_map_slot(earlier, candidate->url_key);
    if (*slot)
        candidate->fate = FATE_REPEAT;
    else if (leads->to[kind])
        take(deciding, candidate, leads->to[kind]);
    else if (leads->buried[kind])
        candidate->fate = FATE_BURIED;
    if (!*slot)
        *slot = candidate;
}

/* Gives each candidate its guid's key unless another article of the batch has the same. Returns how many do. */
static size_t drop_shared_guids(const struct deciding *deciding, struct key_map *holders)
{
    size_t shared = 0;
    for (size_t i = 0; i < deciding->batch->count; i++) {
        struct candidate *candidate = &deciding->batch->candidates[i];
        if (candidate->fate == FATE_REPEAT || !fingerprint_is_set(candidate->keys[KEY_GUID]))
            continue;
        void **slot = key_map_slot(holders, candidate->keys[KEY_GUID]);
        struct candidate *holder = *slot;
        if (holder) {
            holder->guid_key = (struct fingerprint){ { 0 } };
            shared++;
        } else {
            candidate->guid_key = candidate->keys[KEY_GUID];
            *slot = candidate;
        }
    }
    return shared;
}

/* Weighs the items whose address is known: do they have the guid that they had? True if the batch shows them stable.
 * Guids that change on every fetch, are all alike, or only number the items, fail this. */
static bool judge_guids(const struct deciding *deciding, size_t shared)
{
    size_t kept = 0;
    size_t broken = shared;
    for (size_t i = 0; i < deciding->batch->count; i++) {
        const struct candidate *candidate = &deciding->batch->candidates[i];
        if (candidate->fate != FATE_KNOWN || !fingerprint_is_set(candidate->guid_key) ||
            !fingerprint_is_set(candidate->known->listing.guid_key))
            continue;
        if (fingerprint_equal(candidate->guid_key, candidate->known->listing.guid_key))
            kept++;
        else
            broken++;
    }
    if (broken > kept)
        deciding->batch->guids_suspect = true;
    else if (kept > 1)
        deciding->batch->guids_suspect = false;
    return kept > 0 && !broken;
}

/* "8c41f2" or "/?p=118", and not "latest" or "2", which a feed may well give to its next article too. */
static bool looks_unique(const char *guid)
{
    const size_t len = strlen(guid);
    return len >= 16 || (strpbrk(guid, "0123456789") && !span_to_int(span_of(guid), 0, 99, &(int64_t){ 0 }));
}

/* Whether an item with a stored article's guid, at another address, is that article. One likeness is not enough: a
 * summary may be boilerplate, and a date may be only the day. */
static bool is_same_by_guid(const struct item *item, const struct article_record *record)
{
    const bool same_summary = item->summary && text_equal(item->summary, record->summary);
    const bool same_time = item->published_at == record->published_at && record->published_at % DAY;
    return (item->title && text_equal(item->title, record->title)) ||
           looks_unique(item->guid) + same_summary + same_time >= 2;
}

static void match_moved(const struct deciding *deciding, struct candidate *candidate, const struct leads *leads,
                        bool guids_are_stable)
{
    const bool guid_counts = !deciding->batch->guids_suspect && fingerprint_is_set(candidate->guid_key);
    const struct known_article *by_guid = guid_counts ? leads->to[KEY_GUID] : NULL;
    const struct known_article *by_content = leads->to[KEY_CONTENT];
    if (by_guid && !is_taken(deciding, by_guid) &&
        (guids_are_stable || is_same_by_guid(candidate->item, &by_guid->record)))
        take(deciding, candidate, by_guid);
    else if (by_content && !is_taken(deciding, by_content))
        take(deciding, candidate, by_content);
    else if ((guid_counts && leads->buried[KEY_GUID]) || leads->buried[KEY_CONTENT])
        candidate->fate = FATE_BURIED;
}

enum status identity_decide(struct arena *arena, struct identification *batch, const struct intake_found *found)
{
    const struct deciding deciding = {
        .arena = arena,
        .batch = batch,
        .found = found,
        .leads = arena_alloc_array(arena, batch->count, sizeof *deciding.leads),
        .taken = arena_alloc_array(arena, found->count, sizeof *deciding.taken),
    };
    struct key_map seen; /* addresses and guids, whose keys never coincide */
    if (key_map_make(arena, 2 * batch->count, &seen) != ST_OK || !deciding.leads || !deciding.taken)
        return arena_status(arena);
    gather_leads(&deciding);

    /* Addresses go first, since they are what the guids are judged by. */
    for (size_t i = 0; i < batch->count; i++)
        match_address(&deciding, &seen, &batch->candidates[i], &deciding.leads[i]);
    const bool guids_are_stable = judge_guids(&deciding, drop_shared_guids(&deciding, &seen));
    for (size_t i = 0; i < batch->count; i++)
        if (batch->candidates[i].fate == FATE_NEW)
            match_moved(&deciding, &batch->candidates[i], &deciding.leads[i], guids_are_stable);
    return arena_status(arena);
}
