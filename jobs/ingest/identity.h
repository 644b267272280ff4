/* identity.h - which stored article, if any, each of a source's items is. No I/O.
 *
 * An item is known by its cleaned address; by its guid within its source, where that source's guids prove usable; or,
 * across one publisher's different sources, by the same title and summary on the same day. Its date never makes it
 * new or old. Where the evidence is unclear the item is new: a duplicate does less harm than an article overwritten. */
#ifndef TIDINGS_INGEST_IDENTITY_H
#define TIDINGS_INGEST_IDENTITY_H

#include "jobs/ingest/ingest.h"

enum candidate_fate {
    FATE_NEW,
    FATE_KNOWN,
    FATE_REPEAT,  /* an earlier item of the batch is the same article */
    FATE_BURIED,  /* it was removed, and stays away */
    FATE_REFUSED, /* the operator keeps it out */
};

struct candidate {
    const struct item *item; /* it has an address */
    unix_time published_at;  /* the earlier of its date and now */
    const struct fingerprint *keys;
    bool on_front_page; /* it has no page of its own, as with many podcasts, so its title tells it from the others */

    enum candidate_fate fate;
    const struct known_article *known;
    struct fingerprint url_key;  /* that of its page, unless it shares the page with another article */
    struct fingerprint guid_key; /* unset if its guid is of no use */
};

struct identification {
    const struct intake_source *source;
    struct candidate *candidates;
    size_t count;
    const struct fingerprint *keys; /* KEYS_PER_ITEM for each candidate, for intake_find() */
    bool guids_suspect;             /* as the last batch left it; identity_decide() updates it */
};

/* Makes a candidate, with its keys, of each item that has an address. */
enum status identity_prepare(struct arena *arena, const struct intake_source *source, const struct ingest_batch *batch,
                             unix_time now, struct identification *out);

/* Sets each candidate's fate from what the keys led to. */
enum status identity_decide(struct arena *arena, struct identification *batch, const struct intake_found *found);

/* Unset unless there is both a title and a summary. */
struct fingerprint identity_content_key(int64_t publisher_id, unix_time published_at, const char *title,
                                        const char *summary);

/* Whether the source's publisher owns the domain of `url`. */
bool identity_owns(struct arena *arena, const struct intake_source *source, const char *url);

#endif
