/* The gateway channel: one signed POST for a batch, and a result for each message (docs/notifications.md). */
#include <inttypes.h>
#include <stdlib.h>

#include "app/core/json.h"
#include "app/core/signature.h"
#include "jobs/notify/wire.h"

enum { BYTES_BESIDE_THE_BODY = 400 };

struct gateway {
    const struct settings *settings;
};

static void add_message(struct buf *out, const struct stretch *stretch, const struct letter *letter,
                        const char *unsubscribe_start)
{
    buf_add_text(out, "{\"id\":\"");
    buf_add_text(out, letter->id.text);
    buf_add_text(out, "\",\"to\":");
    json_add_string(out, letter->to->address);
    buf_add_text(out, ",\"title\":");
    json_add_string(out, letter->notice.title);
    buf_add_text(out, ",\"body\":");
    json_add_string(out, letter->notice.body);
    buf_add_text(out, ",\"url\":");
    json_add_string(out, letter->notice.url);
    buf_add_text(out, letter->tracked ? ",\"track\":true" : ",\"track\":false");
    const struct ticket ticket = ticket_make(stretch->secret, TICKET_SUBSCRIBER, letter->to->id);
    buf_add_text(out, unsubscribe_start);
    buf_add_text(out, ticket.text);
    buf_add_text(out, "\"}");
}

/* The same for the same messages, so that a gateway which knows only Standard Webhooks can still see a repeat. */
static const char *post_id(struct arena *arena, const struct parcel *parcel)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < parcel->count; i++)
        hash = hash_quick(span_of(parcel->letters[i].id.text), hash);
    return arena_printf(arena, "batch_%" PRId64 "_%016" PRIx64, parcel->stretch->batch->id, hash);
}

static enum status write_post(void *self, struct arena *arena, const struct parcel *parcel, struct post *post)
{
    const struct settings *settings = ((const struct gateway *)self)->settings;
    const struct batch *batch = parcel->stretch->batch;
    /* site.url is normalized, so it has nothing to escape. */
    const char *unsubscribe_start =
        arena_printf(arena, ",\"unsubscribe_url\":\"%s" PATH_UNSUBSCRIBE, settings->site.url);
    buf_reserve(&post->body, parcel->count * (strlen(batch->notice.body) + BYTES_BESIDE_THE_BODY));
    buf_printf(&post->body, "{\"campaign_id\":\"%" PRId64 "\",\"messages\":[", batch->campaign_id);
    for (size_t i = 0; i < parcel->count; i++) {
        buf_add_text(&post->body, i ? "," : NULL);
        add_message(&post->body, parcel->stretch, &parcel->letters[i], unsubscribe_start);
    }
    buf_add_text(&post->body, "]}");

    const struct signed_message message = { span_of(post_id(arena, parcel)),
                                            span_of(arena_printf(arena, "%" PRId64, clock_now())),
                                            buf_span(&post->body) };
    struct buf signature = buf_in(arena);
    buf_add_text(&signature, "webhook-signature: ");
    signature_add(&signature, settings->gateway.secret, &message);
    post->url = settings->gateway.url;
    post->headers[0] = "Content-Type: application/json";
    post->headers[1] = arena_printf(arena, "webhook-id: %s", message.id.data);
    post->headers[2] = arena_printf(arena, "webhook-timestamp: %s", message.timestamp.data);
    post->headers[3] = buf_text(&signature);
    return arena_status(arena);
}

static struct outcome read_result(struct json_object *result)
{
    const struct span status = json_span_at(result, "status");
    if (span_is(status, "sent"))
        return (struct outcome){ .verdict = VERDICT_SENT };
    const enum verdict verdict = span_is(status, "retry")     ? VERDICT_LATER
                                 : span_is(status, "failed")  ? VERDICT_REFUSED
                                 : span_is(status, "bounced") ? VERDICT_NO_SUCH_ADDRESS
                                                              : VERDICT_DOUBT;
    return outcome_of(verdict, "the gateway says \"%.40s\" %.200s", status.data, json_span_at(result, "error").data);
}

/* Results usually come in the order of the messages, so the search starts at `likely`. */
static struct letter *find_letter(const struct parcel *parcel, struct span id, size_t likely)
{
    for (size_t i = 0; i < parcel->count; i++) {
        struct letter *letter = &parcel->letters[(likely + i) % parcel->count];
        if (span_is(id, letter->id.text))
            return letter;
    }
    return NULL;
}

static void read_answer(void *unused, const struct parcel *parcel, const struct answer *answer)
{
    (void)unused;
    if (answer->code / 100 != 2 || !span_trim(answer->body).len) {
        parcel_decide(parcel, answer_outcome(answer, NULL));
        return;
    }
    parcel_decide(parcel,
                  (struct outcome){ VERDICT_DOUBT, .cause = "the gateway's reply has no result for a message" });
    struct json_object *reply = NULL;
    struct json_object *results =
        json_read(answer->body, &reply) == ST_OK ? json_object_object_get(reply, "results") : NULL;
    const size_t count = json_object_is_type(results, json_type_array) ? json_object_array_length(results) : 0;
    for (size_t i = 0; i < count && i < 2 * parcel->count; i++) {
        struct json_object *result = json_object_array_get_idx(results, i);
        struct letter *letter = find_letter(parcel, json_span_at(result, "id"), i);
        if (letter)
            letter->outcome = read_result(result);
    }
    json_object_put(reply);
}

enum status gateway_open(const struct carrier_setup *setup, struct carrier **out)
{
    static const struct dialect dialect = { BATCH_SIZE, false, write_post, read_answer, free };
    struct gateway *gateway = malloc(sizeof *gateway);
    if (!gateway)
        return status_fail(ST_NO_MEMORY, "out of memory");
    gateway->settings = setup->settings;
    return wire_open(setup, &dialect, gateway, out);
}
