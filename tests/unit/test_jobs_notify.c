#include "app/core/encoding.h"
#include "app/core/ticket.h"
#include "app/store/delivery_mark.h"
#include "jobs/notify/push_seal.h"
#include "tests/unit/check.h"

static void decode_into(void *bytes, size_t size, const char *text)
{
    char storage[64];
    struct buf decoded = buf_over(storage, sizeof storage);
    assert_true(base64_read(&decoded, span_of(text)) && decoded.len == size);
    memcpy(bytes, storage, size);
}

static void sealing_gives_the_example_of_rfc_8291(void **state)
{
    struct push_chance chance;
    decode_into(chance.private_key, sizeof chance.private_key, "yfWPiYE-n46HLnH0KqZOF1fJJU3MYrct3AELtAQ-oRw");
    decode_into(chance.salt, sizeof chance.salt, "DGv6ra1nlYgDCS1FRnbzlw");
    char point[] = "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4";
    const struct span auth = span_of("BTBZMqHH6r4Tts7J_aSIgg");
    struct span keys;
    assert_ok(push_keys_read(*state, span_of(point), auth, &keys));

    struct push_sealer *sealer = push_sealer_create();
    struct buf body = buf_in(*state);
    struct buf text = buf_in(*state);
    assert_ok(push_seal(sealer, &chance, keys, span_of("When I grow up, I want to be a watermelon"), &body));
    push_sealer_free(sealer);
    base64_add(&text, buf_span(&body), BASE64_URL);
    assert_text(buf_text(&text),
                "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS6TlzAC8w"
                "EqKK6PBru3jl7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN");
    point[10] = 'x';
    assert_fails(push_keys_read(*state, span_of(point), auth, &keys), ST_INVALID, "p256dh");
}

static void a_ticket_passes_only_as_what_it_was_made_for(void **state)
{
    (void)state;
    const struct span secret = span_of("secret");
    struct ticket ticket = ticket_make(secret, TICKET_MESSAGE, INT64_MAX - 1);
    int64_t number = 0;
    assert_true(ticket_read(secret, TICKET_MESSAGE, span_of(ticket.text), &number) && number == INT64_MAX - 1);
    assert_false(ticket_read(secret, TICKET_SUBSCRIBER, span_of(ticket.text), &number));
    assert_false(ticket_read(span_of("other"), TICKET_MESSAGE, span_of(ticket.text), &number));
    for (size_t i = 0; i < TICKET_LENGTH; i++) {
        struct ticket forged = ticket;
        forged.text[i] = forged.text[i] == 'A' ? 'B' : 'A';
        assert_false(ticket_read(secret, TICKET_MESSAGE, span_of(forged.text), &number));
    }
}

static void every_finished_mark_is_in_exactly_one_state(void **state)
{
    (void)state;
    for (int mark = 0; mark <= UINT8_MAX; mark++) {
        struct campaign_counts is = { 0 };
        mark_count((uint8_t)mark, 1, &is);
        assert_int_equal(is.sent + is.failed + is.unknown + is.skipped, mark_fate((uint8_t)mark) >= FATE_SENT);
        assert_true(is.opened <= is.delivered);
    }
}

static void a_template_that_would_misfire_is_refused(void **state)
{
    static const struct {
        struct notice notice;
        const char *cause;
    } cases[] = {
        { { " ", "", NULL }, "title is empty" },
        { { "Hi {{name", "", NULL }, "no }} closes" },
        { { "Hi", "{{|x}}", NULL }, "names no field" },
        { { "Hi", "", "javascript:{{x}}" }, "http or https" },
        { { "Hi", "\xFF", NULL }, "UTF-8" },
        { { "Hi", "", "https://a.example{{x}}" }, "host" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(notice_tidy(*state, &cases[i].notice, &(struct notice){ 0 }), ST_INVALID, cases[i].cause);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(sealing_gives_the_example_of_rfc_8291),
        TEST(a_ticket_passes_only_as_what_it_was_made_for),
        TEST(every_finished_mark_is_in_exactly_one_state),
        TEST(a_template_that_would_misfire_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
