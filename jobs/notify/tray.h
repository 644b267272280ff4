/* tray.h - where stretches wait for a carrier's threads. All that the threads share is here. */
#ifndef TIDINGS_NOTIFY_TRAY_H
#define TIDINGS_NOTIFY_TRAY_H

#include <pthread.h>
#include <semaphore.h>

#include "jobs/notify/letter.h"

struct tray {
    pthread_mutex_t lock;
    pthread_cond_t filled;
    struct stretch *first;
    atomic_bool closed;
    sem_t *bell; /* rung when a stretch is finished */
};

/* Letters that go in one request, or one mail. */
struct parcel {
    struct stretch *stretch;
    struct letter *letters;
    size_t count;
};

void tray_init(struct tray *tray, sem_t *bell);
void tray_destroy(struct tray *tray);

/* Wakes the threads that wait, and gives them nothing more. */
void tray_close(struct tray *tray);

void tray_put(struct tray *tray, struct stretch *stretch);

/* Up to `most` letters of one stretch. False if there is none or, when it is to `wait`, once the tray is closed. */
bool tray_take(struct tray *tray, size_t most, bool wait, struct parcel *out);

/* Once its letters have their outcomes. Neither they nor the stretch may be touched afterwards. */
void tray_finish(struct tray *tray, const struct parcel *parcel);

void parcel_decide(const struct parcel *parcel, struct outcome outcome);

/* A thread that takes no signals, so that they interrupt the main one. */
enum status thread_start(pthread_t *thread, void *(*run)(void *context), void *context);

#endif
