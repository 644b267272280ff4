/* legwork.h - the steps of a hunt that touch the database, the network or the shelf. Driven by worker.c.
 *
 * A failure is ours, and ends the round. What is wrong with a picture or its server ends only the hunt. */
#ifndef TIDINGS_THUMBS_LEGWORK_H
#define TIDINGS_THUMBS_LEGWORK_H

#include "jobs/fetch/fetcher.h"
#include "jobs/thumbs/hunt.h"
#include "jobs/thumbs/lines.h"
#include "jobs/thumbs/shelf.h"

struct legwork {
    struct db *db;
    const struct settings *settings;
    struct arena arena; /* for one step */
    struct fetcher *fetcher;
    struct shelf shelf;
    bool shelf_probed;
    struct lines lines;
    size_t pictured;
};

/* A pass over the hunts starts by counting each, if it is fetching, in its site's line. */
void legwork_count(struct legwork *legwork, const struct hunt *hunt);

/* For a hunt that is waiting and due: uses what is known of its address, starts a request, or sets when to ask
 * again. Call it for the newest first. */
enum status legwork_advance(struct legwork *legwork, struct hunt *hunt);

/* The reply is in the legwork's arena. */
enum status legwork_receive(struct legwork *legwork, struct hunt *hunt, const struct fetch_reply *reply);

/* For a hunt that is over, before its task is settled. */
enum status legwork_wind_up(struct legwork *legwork, struct hunt *hunt);

#endif
