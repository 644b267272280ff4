#include "jobs/notify/tray.h"

#include <signal.h>

void tray_init(struct tray *tray, sem_t *bell)
{
    *tray = (struct tray){ .lock = PTHREAD_MUTEX_INITIALIZER, .filled = PTHREAD_COND_INITIALIZER, .bell = bell };
}

void tray_destroy(struct tray *tray)
{
    pthread_cond_destroy(&tray->filled);
    pthread_mutex_destroy(&tray->lock);
}

void tray_close(struct tray *tray)
{
    pthread_mutex_lock(&tray->lock);
    tray->closed = true;
    pthread_mutex_unlock(&tray->lock);
    pthread_cond_broadcast(&tray->filled);
}

void tray_put(struct tray *tray, struct stretch *stretch)
{
    stretch->unfinished = stretch->count;
    stretch->halted = false;
    stretch->taken = 0;
    stretch->next = NULL;
    pthread_mutex_lock(&tray->lock);
    struct stretch **end = &tray->first;
    while (*end)
        end = &(*end)->next;
    *end = stretch;
    pthread_mutex_unlock(&tray->lock);
    pthread_cond_broadcast(&tray->filled);
}

static void count_finished(struct tray *tray, struct stretch *stretch, size_t count)
{
    if (atomic_fetch_sub(&stretch->unfinished, count) == count)
        sem_post(tray->bell);
}

/* With the lock held. */
static bool take(struct tray *tray, size_t most, struct parcel *out)
{
    while (tray->first) {
        struct stretch *stretch = tray->first;
        const bool halted = stretch->halted;
        const size_t left = stretch->count - stretch->taken;
        *out = (struct parcel){ stretch, stretch->letters + stretch->taken, halted || left < most ? left : most };
        stretch->taken += out->count;
        if (out->count == left)
            tray->first = stretch->next;
        if (!halted)
            return true;
        count_finished(tray, stretch, left);
    }
    return false;
}

bool tray_take(struct tray *tray, size_t most, bool wait, struct parcel *out)
{
    bool found = false;
    pthread_mutex_lock(&tray->lock);
    while (!tray->closed && !(found = take(tray, most, out)) && wait)
        pthread_cond_wait(&tray->filled, &tray->lock);
    pthread_mutex_unlock(&tray->lock);
    return found;
}

void tray_finish(struct tray *tray, const struct parcel *parcel)
{
    const enum verdict verdict = parcel->letters[0].outcome.verdict;
    if (verdict == VERDICT_THROTTLED || verdict == VERDICT_OUTAGE)
        parcel->stretch->halted = true;
    count_finished(tray, parcel->stretch, parcel->count);
}

void parcel_decide(const struct parcel *parcel, struct outcome outcome)
{
    for (size_t i = 0; i < parcel->count; i++)
        parcel->letters[i].outcome = outcome;
}

enum status thread_start(pthread_t *thread, void *(*run)(void *context), void *context)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int error = pthread_create(thread, NULL, run, context);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error ? status_fail(ST_FAILED, "cannot start a thread: %s", strerror(error)) : ST_OK;
}
