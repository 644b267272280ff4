/* intake.h - the database's side of ingest: two statements for a batch of any size, one to look and one to write.
 *
 * Call all three functions in one transaction. Sources of one publisher take turns; a race with another publisher's
 * ends in ST_CONFLICT, and the batch is tried again with no other running. */
#ifndef TIDINGS_STORE_INTAKE_H
#define TIDINGS_STORE_INTAKE_H

#include "app/core/categories.h"
#include "app/store/db.h"

/* Whose words stand when sources disagree. The numbers are stored. */
enum origin_rank { ORIGIN_PAGE = 10, ORIGIN_SITEMAP = 20, ORIGIN_FEED = 30, ORIGIN_WEBHOOK = 40 };

struct intake_source {
    int64_t id;
    int64_t publisher_id;
    const char *region;
    const char *category;
    struct text_list domains; /* that its publisher owns */
    struct text_list ceded;   /* writers' parts of those, such as "example.org/@anna", that other publishers own */
    bool some_domain_is_blocked;
    int64_t topic_edition; /* changes when a rule or a model does */
};

/* What we make of an article's words. It is written with every change, and never read back. */
struct filing {
    struct text_list labels;
    struct categories ruled;
    struct categories hinted; /* by its tags and address */
    struct categories guessed;
};

struct article_record {
    int64_t id;      /* 0 for a new one */
    int64_t version; /* of the row that was read */
    unix_time published_at;
    int64_t publisher_id;
    int64_t origin_id;
    enum origin_rank origin_rank;
    struct fingerprint url_key;
    struct fingerprint content_key;
    const char *url;
    const char *title;
    const char *summary;
    const char *author;
    const char *language;
    const char *image_url;
    const char *content;
    const char *stated; /* the category that a webhook named */
    struct text_list regions;
    struct text_list sourced; /* the categories of its sources */
    struct text_list tags;
    struct text_list media; /* url, type, url, type... */
    struct filing filing;
};

/* What one source says of an article. */
struct source_listing {
    struct fingerprint guid_key;
    struct fingerprint item_key; /* of all its fields; unset if the source does not list the article */
};

struct known_article {
    struct article_record record;
    struct source_listing listing;
    struct int_list keys; /* which of the keys asked about lead here, by index */
};

struct intake_found {
    struct known_article *articles;
    size_t count;
    struct int_list buried; /* which of the keys have a tombstone */
};

struct intake_write {
    struct article_record record;
    bool record_changed;
    struct source_listing listing;
    struct fingerprint alias; /* a further address for the article, or unset */
};

/* Waits for the publisher's turn. ST_NOT_FOUND if the source is gone. */
enum status intake_begin(struct db *db, struct arena *arena, int64_t source_id, struct intake_source *out);

/* The keys, any of which may be unset, come in fours: two addresses, a guid and a content key. */
enum { KEY_PAGE, KEY_PART, KEY_GUID, KEY_CONTENT, KEYS_PER_ITEM };

enum status intake_find(struct db *db, struct arena *arena, int64_t source_id, const struct fingerprint *keys,
                        size_t count, struct intake_found *out);

/* The key of a cleaned address, and that of its url_identity(). */
struct fingerprint intake_page_key(struct arena *arena, const char *url);
struct fingerprint intake_identity_key(const char *identity);

/* New articles get ids in the reverse of the order given, so that among equal times the first is shown first. Each
 * record's id is set. */
enum status intake_store(struct db *db, struct arena *arena, int64_t source_id, struct intake_write *writes,
                         size_t count);

/* Removes an article that an edit has brought under a rule, and keeps it out while the rule stands. */
enum status intake_drop(struct db *db, struct arena *arena, int64_t id, int64_t rule_id);

#endif
