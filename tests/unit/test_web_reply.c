#include <sys/mman.h>
#include <unistd.h>

#include "app/core/file.h"
#include "app/http/reply.h"
#include "tests/unit/check.h"

/* What a CGI client with this one variable receives. */
static struct span sent_to(struct arena *arena, const struct reply *reply, const char *variable)
{
    char *const variables[] = { arena_strdup(arena, variable), NULL };
    struct request req = { .arena = arena, .gateway = &(struct gateway){ .variables = variables } };
    const int captured = memfd_create("reply", 0);
    const int saved = dup(STDOUT_FILENO);
    dup2(captured, STDOUT_FILENO);
    const enum status st = reply_send(&req, reply);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    assert_ok(st);

    struct buf out = buf_in(arena);
    lseek(captured, 0, SEEK_SET);
    assert_ok(file_read_rest(captured, &out));
    close(captured);
    return buf_span(&out);
}

static void one_finished_reply_suits_every_client(void **state)
{
    struct request req = { .arena = *state };
    request_clear_draft(&req);
    req.content_type = TYPE_JSON;
    req.cache_control = CACHE_BRIEFLY;
    buf_printf(&req.body, "\"%0998d\"", 7);
    struct reply plain;
    struct reply compressed;
    assert_ok(reply_finish(&req, false, &plain));
    req.headers = buf_in(*state);
    assert_ok(reply_finish(&req, true, &compressed));

    assert_non_null(span_find(sent_to(*state, &compressed, "HTTP_ACCEPT_ENCODING=gzip"), "Content-Encoding: gzip\r\n"));
    const struct span expanded = sent_to(*state, &compressed, "HTTP_ACCEPT_ENCODING=br");
    assert_non_null(span_find(expanded, "Content-Length: 1000\r\n"));
    assert_true(span_equal(expanded, sent_to(*state, &plain, "HTTP_ACCEPT_ENCODING=br")));
}

static void a_draft_that_ran_out_of_memory_is_never_finished(void **state)
{
    (void)state;
    struct arena small = arena_make(4 * KIB);
    struct request req = { .arena = &small };
    request_clear_draft(&req);
    buf_printf(&req.body, "%08000d", 7);
    struct reply reply;
    assert_fails(reply_finish(&req, false, &reply), ST_NO_MEMORY, "out of memory");
    arena_free(&small);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(one_finished_reply_suits_every_client),
        TEST(a_draft_that_ran_out_of_memory_is_never_finished),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
