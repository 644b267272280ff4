#include "jobs/notify/wire.h"

#include <stdlib.h>
#include <sys/socket.h>

#include "app/core/version.h"
#include "jobs/fetch/guard.h"
#include "jobs/notify/upload.h"

#define POST_MEMORY (256 * MIB)
#define LARGEST_ANSWER_A_LETTER (4 * KIB)

enum { CONNECTIONS_A_HOST = 16, CONNECTIONS_KEPT = 32, STARTED_AT_ONCE = 32, POLL_MS = 1000 };

/* One request at a time, and kept for the next. */
struct line {
    struct wire *wire;
    struct line *next_made, *next_idle;
    CURL *easy;
    struct arena arena;
    struct parcel parcel;
    struct post post;
    struct curl_slist header_nodes[POST_HEADERS_MAX + 1];
    struct upload upload;
    struct buf answer;
    bool refused; /* by the guard */
};

struct wire {
    struct carrier carrier;
    const struct settings *settings;
    const struct dialect *dialect;
    void *self;
    struct tray tray;
    CURLM *multi;
    pthread_t thread;
    bool running;
    struct line *made, *idle;
    size_t under_way;
    bool multiplexes; /* by the last answer */
};

struct outcome answer_outcome(const struct answer *answer, const char *detail)
{
    const int code = answer->code;
    enum verdict verdict = VERDICT_OUTAGE; /* 401, 404, 503, a redirect: nothing was taken, and no letter is to blame */
    if (code / 100 == 2)
        return (struct outcome){ .verdict = VERDICT_SENT };
    if (code == 429)
        verdict = VERDICT_THROTTLED;
    else if (code == 400 || code == 413 || code == 422)
        verdict = VERDICT_REFUSED;
    else if (code >= 500 && code != 501 && code != 503)
        verdict = VERDICT_DOUBT;
    struct outcome outcome = outcome_of(verdict, "HTTP %d%s%s", code, detail ? ": " : "", detail ? detail : "");
    outcome.wait = answer->retry_after;
    return outcome;
}

static curl_socket_t on_connect(void *context, curlsocktype purpose, struct curl_sockaddr *peer)
{
    struct line *line = context;
    struct address address;
    const bool allowed = purpose == CURLSOCKTYPE_IPCXN && address_from_socket(&peer->addr, peer->addrlen, &address) &&
                         guard_allows(&line->wire->settings->fetch, &address);
    line->refused = line->refused || !allowed;
    return allowed ? socket(peer->family, peer->socktype | SOCK_CLOEXEC, peer->protocol) : CURL_SOCKET_BAD;
}

static size_t on_answer(char *bytes, size_t size, size_t count, void *context)
{
    struct line *line = context;
    const size_t len = size * count;
    if (line->answer.len + len > (line->parcel.count + 1) * LARGEST_ANSWER_A_LETTER)
        return 0;
    buf_add(&line->answer, bytes, len);
    return len;
}

static void free_line(struct line *line)
{
    curl_easy_cleanup(line->easy);
    arena_free(&line->arena);
    free(line);
}

static struct line *make_line(struct wire *wire)
{
    struct line *line = malloc(sizeof *line);
    if (!line)
        return NULL;
    *line = (struct line){ wire, .next_made = wire->made, .easy = curl_easy_init(), .arena = arena_make(POST_MEMORY) };
    CURL *easy = line->easy;
    if (!easy || !upload_attach(easy, &line->upload, wire->settings) ||
        curl_easy_setopt(easy, CURLOPT_USERAGENT, "Tidings/" TIDINGS_VERSION) != CURLE_OK) {
        free_line(line);
        return NULL;
    }
    curl_easy_setopt(easy, CURLOPT_PRIVATE, line);
    curl_easy_setopt(easy, CURLOPT_POST, 1L);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_answer);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, line);
    if (wire->dialect->guarded) {
        curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, on_connect);
        curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, line);
    }
    wire->made = line;
    return line;
}

/* libcurl only reads the list, so it is made of the line's own nodes. */
static struct curl_slist *chain_headers(struct line *line)
{
    static char no_expect[] = "Expect:";
    struct curl_slist *last = line->header_nodes;
    *last = (struct curl_slist){ no_expect, NULL };
    for (size_t i = 0; i < POST_HEADERS_MAX; i++) {
        if (line->post.headers[i]) {
            last->next = last + 1;
            *++last = (struct curl_slist){ arena_strdup(&line->arena, line->post.headers[i]), NULL };
        }
    }
    return line->header_nodes;
}

static enum status launch(struct wire *wire, struct line *line)
{
    line->post = (struct post){ .body = buf_in(&line->arena) };
    enum status st = wire->dialect->write(wire->self, &line->arena, &line->parcel, &line->post);
    if (st == ST_OK && wire->dialect->guarded)
        st = guard_check_url(&wire->settings->fetch, line->post.url);
    if (st != ST_OK)
        return st;
    line->upload =
        (struct upload){ buf_span(&line->post.body), .only_once = line->parcel.stretch->batch->at_most_once };
    line->answer = buf_in(&line->arena);
    line->refused = false;
    curl_easy_setopt(line->easy, CURLOPT_HTTPHEADER, chain_headers(line));
    curl_easy_setopt(line->easy, CURLOPT_POSTFIELDSIZE, (long)line->post.body.len);
    curl_easy_setopt(line->easy, CURLOPT_PIPEWAIT, (long)span_starts_fold(span_of(line->post.url), "https:"));
    if (line->arena.failed || curl_easy_setopt(line->easy, CURLOPT_URL, line->post.url) != CURLE_OK ||
        curl_multi_add_handle(wire->multi, line->easy) != CURLM_OK)
        return status_fail(ST_NO_MEMORY, "out of memory");
    return ST_OK;
}

static void release(struct wire *wire, struct line *line)
{
    tray_finish(&wire->tray, &line->parcel);
    arena_free(&line->arena); /* not reset: there may be hundreds of lines */
    line->next_idle = wire->idle;
    wire->idle = line;
}

static void start(struct wire *wire, const struct parcel *parcel)
{
    struct line *line = wire->idle ? wire->idle : make_line(wire);
    if (!line) {
        parcel_decide(parcel, (struct outcome){ VERDICT_OUTAGE, .cause = "out of memory" });
        tray_finish(&wire->tray, parcel);
        return;
    }
    wire->idle = line->next_idle;
    line->parcel = *parcel;
    const enum status st = launch(wire, line);
    wire->under_way += st == ST_OK;
    if (st == ST_OK)
        return;
    const bool for_good = st == ST_INVALID || st == ST_DENIED;
    parcel_decide(parcel, outcome_of(for_good ? VERDICT_REFUSED : VERDICT_OUTAGE, "%s", status_cause(st)));
    release(wire, line);
}

static void conclude(struct wire *wire, struct line *line, CURLcode result)
{
    long code = 0;
    curl_off_t retry_after = 0;
    curl_easy_getinfo(line->easy, CURLINFO_RESPONSE_CODE, &code);
    curl_easy_getinfo(line->easy, CURLINFO_RETRY_AFTER, &retry_after);
    const bool says_enough = result == CURLE_OK || code >= 300 || (code >= 200 && wire->dialect->letters_a_post == 1);
    if (says_enough) {
        const struct answer answer = { (int)code, retry_after > 0 ? retry_after : 0, buf_span(&line->answer),
                                       line->post.note };
        wire->dialect->read(wire->self, &line->parcel, &answer);
    } else if (result == CURLE_COULDNT_CONNECT && line->refused) {
        parcel_decide(&line->parcel,
                      outcome_of(VERDICT_REFUSED, "%s", status_cause(guard_refusal(&wire->settings->fetch))));
    } else {
        const char *cause = result == CURLE_SEND_FAIL_REWIND ? "the server hung up" : curl_easy_strerror(result);
        parcel_decide(&line->parcel, outcome_of(line->upload.has_left ? VERDICT_DOUBT : VERDICT_OUTAGE, "%s", cause));
    }
}

static void collect(struct wire *wire)
{
    int left = 0;
    for (const CURLMsg *message; (message = curl_multi_info_read(wire->multi, &left));) {
        void *line = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &line);
        long version = 0;
        curl_easy_getinfo(message->easy_handle, CURLINFO_HTTP_VERSION, &version);
        wire->multiplexes = version >= CURL_HTTP_VERSION_2_0;
        wire->under_way--;
        conclude(wire, line, message->data.result);
        curl_multi_remove_handle(wire->multi, message->easy_handle);
        release(wire, line);
    }
}

/* A request that could only wait for a connection stays in the tray, where it costs nothing and can be called off. */
static size_t start_some(struct wire *wire)
{
    size_t started = 0;
    struct parcel parcel;
    while (started < STARTED_AT_ONCE && (wire->multiplexes || wire->under_way < CONNECTIONS_A_HOST) &&
           tray_take(&wire->tray, wire->dialect->letters_a_post, false, &parcel)) {
        start(wire, &parcel);
        started++;
    }
    return started;
}

static void *run(void *context)
{
    struct wire *wire = context;
    while (!wire->tray.closed) {
        curl_multi_perform(wire->multi, &(int){ 0 });
        collect(wire);
        if (!start_some(wire))
            curl_multi_poll(wire->multi, NULL, 0, POLL_MS, NULL);
    }
    return NULL;
}

static void wire_send(struct carrier *carrier, struct stretch *stretch)
{
    struct wire *wire = (struct wire *)carrier;
    tray_put(&wire->tray, stretch);
    curl_multi_wakeup(wire->multi);
}

static void wire_close(struct carrier *carrier)
{
    struct wire *wire = (struct wire *)carrier;
    tray_close(&wire->tray);
    if (wire->running) {
        curl_multi_wakeup(wire->multi);
        pthread_join(wire->thread, NULL);
    }
    for (struct line *line; (line = wire->made); free_line(line)) {
        wire->made = line->next_made;
        curl_multi_remove_handle(wire->multi, line->easy);
    }
    curl_multi_cleanup(wire->multi);
    tray_destroy(&wire->tray);
    wire->dialect->free(wire->self);
    free(wire);
}

enum status wire_open(const struct carrier_setup *setup, const struct dialect *dialect, void *self,
                      struct carrier **out)
{
    struct wire *wire = malloc(sizeof *wire);
    if (!wire) {
        dialect->free(self);
        return status_fail(ST_NO_MEMORY, "out of memory");
    }
    *wire = (struct wire){ { wire_send, wire_close }, setup->settings, dialect, self, .multi = curl_multi_init() };
    tray_init(&wire->tray, setup->bell);
    curl_multi_setopt(wire->multi, CURLMOPT_MAX_HOST_CONNECTIONS, (long)CONNECTIONS_A_HOST);
    curl_multi_setopt(wire->multi, CURLMOPT_MAXCONNECTS, (long)CONNECTIONS_KEPT);
    const enum status st =
        wire->multi ? thread_start(&wire->thread, run, wire) : status_fail(ST_NO_MEMORY, "out of memory");
    wire->running = st == ST_OK;
    if (st == ST_OK)
        *out = &wire->carrier;
    else
        wire_close(&wire->carrier);
    return st;
}
