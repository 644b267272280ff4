/* verdict.h - what a reply amounts to, and for how long that is believed. No I/O. The details live in `arena`. */
#ifndef TIDINGS_THUMBS_VERDICT_H
#define TIDINGS_THUMBS_VERDICT_H

#include "app/store/picture_finding.h"
#include "jobs/fetch/fetcher.h"

#define ACCEPT_PICTURE "image/jpeg, image/png, image/webp, image/gif;q=0.9, image/avif;q=0.8, */*;q=0.5"

struct picture_finding verdict_of(struct arena *arena, enum finding_kind kind, const char *detail);

/* A refusal or a failure, by whether `st` would come again, with its cause. */
struct picture_finding verdict_on_status(struct arena *arena, enum status st);

/* False if the reply is a success, so that it is the body that decides. */
bool verdict_on_error(struct arena *arena, const struct fetch_reply *reply, struct picture_finding *out);

struct picture_finding verdict_on_page(struct arena *arena, const struct fetch_reply *reply, bool redirected);

#endif
