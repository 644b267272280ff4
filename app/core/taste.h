/* taste.h - what a reader has shown interest in: a few dozen weights that fade. No I/O.
 *
 * They fade with time, and with each new signal, so that a change of taste is followed within a few dozen articles
 * whether those take an hour or a month. */
#ifndef TIDINGS_CORE_TASTE_H
#define TIDINGS_CORE_TASTE_H

#include "app/core/clock.h"

enum { TASTE_MAX = 40 };

/* What each is worth. */
#define SIGNAL_CLICK 1.0
#define SIGNAL_SAVE 2.0
#define SIGNAL_LIKE 2.0
#define SIGNAL_SHARE 3.0

struct interest {
    const char *topic; /* or else NULL, and */
    int64_t publisher_id;
    double weight;
};

struct taste {
    struct interest interests[TASTE_MAX]; /* the strongest first */
    size_t count;
    unix_time at; /* when the weights were so */
};

/* The worth of `seconds` spent on an article, beyond its click. Coming straight back takes some of that away. */
double taste_reading_signal(int64_t seconds);

/* Brings the weights to `now`. */
void taste_fade(struct taste *taste, unix_time now);

/* One signal about an article. The strings must outlive the taste. */
void taste_learn(struct taste *taste, struct text_list topics, int64_t publisher_id, double signal);

/* 0 for what it does not know. Give a topic, or NULL and a publisher. */
double taste_weight(const struct taste *taste, const char *topic, int64_t publisher_id);

#endif
