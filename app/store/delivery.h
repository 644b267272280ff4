/* delivery.h - what is learned of messages after they have left.
 *
 * A message's number is what its id holds (ticket_read() with TICKET_MESSAGE). Events are kept as a set for each
 * message, so the counts are the same however often and in whichever order they come. */
#ifndef TIDINGS_STORE_DELIVERY_H
#define TIDINGS_STORE_DELIVERY_H

#include "app/store/campaign.h"

enum { DELIVERY_EVENTS_MAX = 10000 }; /* in one call */

/* An opening or a complaint shows delivery too, and delivery outranks a failure or a bounce in the counts. */
enum delivery_status {
    DELIVERY_DELIVERED,
    DELIVERY_OPENED,
    DELIVERY_FAILED,
    DELIVERY_BOUNCED, /* for good: the address is retired */
    DELIVERY_COMPLAINED,
};

/* ST_INVALID lists the names. */
enum status delivery_status_parse(struct span text, enum delivery_status *out);

struct delivery_event {
    int64_t message;
    enum delivery_status status;
};

/* Durable when it returns. It retires the addresses that bounced or complained, and pauses a campaign that has too
 * many. Openings count only where notify.tracking and the subscriber allow it. Events of a message that is no longer
 * kept are dropped. Not in a transaction. */
enum status delivery_track(struct db *db, struct arena *arena, const struct settings *settings,
                           const struct delivery_event *events, size_t count);

struct delivery_record {
    int64_t campaign_id;
    const char *title;
    unix_time queued_at;
    const char *state; /* queued, sent, failed, unknown or skipped */
    bool delivered, opened, bounced, complained;
};

/* One subscriber's messages, oldest first. */
enum status delivery_history(struct db *db, struct arena *arena, int64_t subscriber_id,
                             const struct delivery_record **out, size_t *count);

/* The queue's depth, by channel: the messages that could go now, with an upper bound for those not yet generated. */
enum status delivery_backlog(struct db *db, struct arena *arena, int64_t out[CHANNEL_COUNT]);

/* Pauses the campaign if its bounces or complaints since it was last resumed pass mail.max_bounces or max_complaints.
 */
enum status delivery_judge(struct db *db, struct arena *arena, const struct mail_settings *limits, int64_t campaign_id);

#endif
