/* prompt.h - the campaigns that start by themselves. Any number of senders may look at once. */
#ifndef TIDINGS_NOTIFY_PROMPT_H
#define TIDINGS_NOTIFY_PROMPT_H

#include "app/store/campaign.h"

/* For each story that has broken, an alert on each channel that has subscribers, as notify.alerts says. */
enum status prompt_alerts(struct db *db, struct arena *arena, const struct settings *settings);

/* On each channel, a campaign for those whose hour has come. */
enum status prompt_digests(struct db *db, struct arena *arena, const struct settings *settings);

#endif
