/* hunt.h - one article's search for its picture: the feed's, or else its page and then the page's. No I/O. */
#ifndef TIDINGS_THUMBS_HUNT_H
#define TIDINGS_THUMBS_HUNT_H

#include "app/store/picture.h"
#include "app/store/picture_finding.h"

extern const struct queue picture_queue;

struct hunt {
    struct arena arena; /* for its strings */
    const struct settings *settings;
    struct task task;
    struct picture_want want;
    bool shows_old_picture; /* of an image_url that has since changed */

    enum hunt_stage { STAGE_FEED_PICTURE, STAGE_PAGE, STAGE_PAGE_PICTURE } stage;
    const char *url; /* what it is after now */
    const char *site;
    struct fingerprint key;
    int64_t redirects;
    const char *reasons; /* why the addresses so far gave nothing */

    enum hunt_state { HUNT_WAITING, HUNT_FETCHING, HUNT_FETCHING_ROBOTS, HUNT_OVER } state;
    bool has_claim; /* on `key` */
    int64_t waiting_since_ms;
    int64_t due_ms;              /* for its next step, or its reply */
    struct task_outcome outcome; /* once it is over */
    bool is_awaited;             /* it was postponed only to wait its turn, so the job stays for it */
};

/* It may be over at once. NULL for want of memory. */
struct hunt *hunt_create(const struct settings *settings, const struct task *task, const struct picture_want *want);
void hunt_free(struct hunt *hunt);

/* Moves on to the next address, or ends, by what the present one gave: anything but a picture or a claim. */
void hunt_follow(struct hunt *hunt, struct picture_finding finding);

void hunt_end(struct hunt *hunt, enum task_fate fate, int64_t wait);

#endif
