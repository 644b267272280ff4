#include "jobs/fetch/fetcher.h"

#include <stdlib.h>
#include <sys/resource.h>

#include "app/core/version.h"
#include "jobs/fetch/transfer.h"

#define BODY_MEMORY (24 * MIB)

enum {
    WAITING_AFTER_MS = 500,
    WAITING_PER_PLACE = 5,
    FILES_PER_TRANSFER = 4, /* two addresses tried at once, or a resolver's pipe; a spool; a kept connection */
    FILES_SPARE = 32,
};

struct transfer_list {
    struct transfer *first, *last;
    size_t count;
};

struct fetcher {
    const struct fetch_settings *settings;
    char user_agent[512];
    CURLM *multi;
    size_t most_transfers;
    size_t body_memory;
    struct transfer_list running; /* oldest first */
    struct transfer_list finished;
};

static void list_add(struct transfer_list *list, struct transfer *transfer)
{
    transfer->previous = list->last;
    transfer->next = NULL;
    *(list->last ? &list->last->next : &list->first) = transfer;
    list->last = transfer;
    list->count++;
}

static void list_remove(struct transfer_list *list, const struct transfer *transfer)
{
    *(transfer->previous ? &transfer->previous->next : &list->first) = transfer->next;
    *(transfer->next ? &transfer->next->previous : &list->last) = transfer->previous;
    list->count--;
}

/* Raises the limit on open files as far as is needed and allowed, and gives how many transfers fit in it. */
static size_t fit_to_open_files(size_t wanted)
{
    const rlim_t needed = FILES_PER_TRANSFER * wanted + FILES_SPARE;
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= needed)
        return wanted;
    const struct rlimit raised = { needed < limit.rlim_max ? needed : limit.rlim_max, limit.rlim_max };
    const rlim_t files = setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
    return files > FILES_SPARE + FILES_PER_TRANSFER ? (files - FILES_SPARE) / FILES_PER_TRANSFER : 1;
}

static enum status from_multi(CURLMcode code)
{
    return code == CURLM_OK ? ST_OK : status_fail(ST_FAILED, "libcurl: %s", curl_multi_strerror(code));
}

enum status fetcher_create(const struct settings *settings, struct fetcher **out)
{
    struct fetcher *fetcher = calloc(1, sizeof *fetcher);
    if (!fetcher || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        free(fetcher);
        return status_fail(ST_FAILED, "libcurl cannot start");
    }
    fetcher->settings = &settings->fetch;
    fetcher->most_transfers = fit_to_open_files((size_t)settings->fetch.concurrency * (1 + WAITING_PER_PLACE));
    fetcher->body_memory = BODY_MEMORY;
    const char *contact = settings->site.contact;
    snprintf(fetcher->user_agent, sizeof fetcher->user_agent, "Tidings/" TIDINGS_VERSION " (+%.200s%s%.200s)",
             settings->site.url, contact ? "; " : "", contact ? contact : "");

    fetcher->multi = curl_multi_init();
    if (!fetcher->multi) {
        fetcher_free(fetcher);
        return status_fail(ST_FAILED, "libcurl cannot start");
    }
    /* Most sites are asked once in a round, and each connection kept for another holds its TLS state. */
    curl_multi_setopt(fetcher->multi, CURLMOPT_MAXCONNECTS, (long)settings->fetch.concurrency);
    *out = fetcher;
    return ST_OK;
}

void fetcher_free(struct fetcher *fetcher)
{
    if (!fetcher)
        return;
    for (struct transfer *transfer = fetcher->running.first, *next = NULL; transfer; transfer = next) {
        next = transfer->next;
        curl_multi_remove_handle(fetcher->multi, transfer->easy);
        transfer_free(transfer);
    }
    for (struct transfer *transfer = fetcher->finished.first, *next = NULL; transfer; transfer = next) {
        next = transfer->next;
        transfer_free(transfer);
    }
    curl_multi_cleanup(fetcher->multi);
    curl_global_cleanup();
    free(fetcher);
}

size_t fetcher_count(const struct fetcher *fetcher)
{
    return fetcher->running.count + fetcher->finished.count;
}

static size_t room_under(size_t limit, size_t used)
{
    return used < limit ? limit - used : 0;
}

size_t fetcher_room(const struct fetcher *fetcher)
{
    const int64_t recent = clock_ms() - WAITING_AFTER_MS;
    size_t busy = fetcher->finished.count;
    for (const struct transfer *at = fetcher->running.last; at && at->started_ms > recent; at = at->previous)
        busy++;
    const size_t places = room_under((size_t)fetcher->settings->concurrency, busy);
    const size_t in_all = room_under(fetcher->most_transfers, fetcher_count(fetcher));
    return places < in_all ? places : in_all;
}

enum status fetcher_start(struct fetcher *fetcher, const struct fetch_request *request, void *tag)
{
    struct transfer *transfer = transfer_create(fetcher->settings, fetcher->user_agent, &fetcher->body_memory, request);
    if (!transfer)
        return status_fail(ST_NO_MEMORY, "out of memory");
    transfer->tag = tag;
    if (transfer->st != ST_OK) {
        list_add(&fetcher->finished, transfer);
        return ST_OK;
    }
    list_add(&fetcher->running, transfer);
    return from_multi(curl_multi_add_handle(fetcher->multi, transfer->easy));
}

static enum status end_request(struct fetcher *fetcher, CURL *easy, CURLcode code)
{
    char *private_data = NULL;
    curl_easy_getinfo(easy, CURLINFO_PRIVATE, &private_data);
    struct transfer *transfer = (void *)private_data;
    curl_multi_remove_handle(fetcher->multi, easy);
    if (transfer_advance(transfer, code))
        return from_multi(curl_multi_add_handle(fetcher->multi, easy));
    list_remove(&fetcher->running, transfer);
    list_add(&fetcher->finished, transfer);
    return ST_OK;
}

enum status fetcher_drive(struct fetcher *fetcher, int64_t wait_ms)
{
    int count = 0;
    enum status st = ST_OK;
    if (!fetcher->finished.count && wait_ms > 0)
        st = from_multi(curl_multi_poll(fetcher->multi, NULL, 0, (int)wait_ms, NULL));
    if (st == ST_OK)
        st = from_multi(curl_multi_perform(fetcher->multi, &count));
    while (st == ST_OK) {
        const CURLMsg *message = curl_multi_info_read(fetcher->multi, &count);
        if (!message)
            break;
        st = end_request(fetcher, message->easy_handle, message->data.result);
    }
    return st;
}

bool fetcher_next(struct fetcher *fetcher, struct arena *arena, struct fetch_reply *reply, void **tag)
{
    struct transfer *transfer = fetcher->finished.first;
    if (!transfer)
        return false;
    list_remove(&fetcher->finished, transfer);
    *tag = transfer->tag;
    transfer_read_reply(transfer, arena, reply);
    transfer_free(transfer);
    return true;
}

enum status fetcher_get(struct fetcher *fetcher, struct arena *arena, const struct fetch_request *request,
                        struct fetch_reply *reply)
{
    void *tag = NULL;
    enum status st = fetcher_start(fetcher, request, NULL);
    while (st == ST_OK && !fetcher_next(fetcher, arena, reply, &tag))
        st = fetcher_drive(fetcher, 1000);
    return st == ST_OK ? arena_status(arena) : st;
}
