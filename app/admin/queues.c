/* Dead letters, and the articles that have no picture. */
#include <inttypes.h>

#include "app/admin/console.h"
#include "app/store/picture.h"
#include "app/store/queue.h"

enum { MOST_LISTED = 50 };

static enum status put_letters(struct call *call, struct json_object *list, const char *queue)
{
    const struct task_record *letters = NULL;
    size_t count = 0;
    const enum status st = queue_dead_letters(call->db, call->arena, queue, MOST_LISTED, &letters, &count);
    for (size_t i = 0; st == ST_OK && i < count; i++) {
        struct json_object *object = json_put_object(call->doc, list, NULL);
        json_put_id(call->doc, object, "id", letters[i].task.id);
        json_put_text(call->doc, object, "queue", queue);
        json_put_id(call->doc, object, "subject_id", letters[i].task.subject);
        json_put_int(call->doc, object, "attempts", letters[i].task.attempts);
        json_put_text(call->doc, object, "result", letters[i].result);
        json_put_time(call->doc, object, "created_at", letters[i].created_at);
    }
    return st;
}

static enum status list_letters(struct call *call)
{
    const struct queue_depth *queues = NULL;
    size_t count = 0;
    struct json_object *list = json_put_array(call->doc, call->out, "letters");
    enum status st = queue_depths(call->db, call->arena, &queues, &count);
    for (size_t i = 0; st == ST_OK && i < count; i++)
        st = queues[i].dead ? put_letters(call, list, queues[i].name) : ST_OK;
    return st;
}

static enum status revive(struct call *call, const char *queue)
{
    int64_t revived = 0;
    const enum status st = queue_revive(call->db, call->arena, queue, call->id, &revived);
    json_put_int(call->doc, call->out, "queued", revived);
    return st;
}

static enum status retry_queue(struct call *call)
{
    return revive(call, call->name);
}

static enum status retry_letter(struct call *call)
{
    struct task_record record;
    const enum status st = queue_find(call->db, call->arena, call->id, (struct fingerprint){ { 0 } }, &record);
    if (st == ST_NOT_FOUND || (st == ST_OK && !text_equal(record.state, "dead")))
        return status_fail(ST_NOT_FOUND, "there is no dead letter %" PRId64, call->id);
    return st == ST_OK ? revive(call, record.queue) : st;
}

static enum status list_picture_problems(struct call *call)
{
    const struct picture_problem *problems = NULL;
    size_t count = 0;
    struct json_object *list = json_put_array(call->doc, call->out, "pictures");
    const enum status st = picture_problems(call->db, call->arena, MOST_LISTED, &problems, &count);
    for (size_t i = 0; st == ST_OK && i < count; i++) {
        struct json_object *object = json_put_object(call->doc, list, NULL);
        json_put_id(call->doc, object, "article_id", problems[i].article_id);
        json_put_text(call->doc, object, "url", problems[i].url);
        json_put_text(call->doc, object, "image_url", problems[i].image_url);
        json_put_text(call->doc, object, "reason", problems[i].reason);
        json_put_bool(call->doc, object, "will_retry", problems[i].will_retry);
        json_put_time(call->doc, object, "at", problems[i].at);
    }
    return st;
}

/* clang-format off */
static const struct operation operations[] = {
    { "dead_letter_list", HTTP_GET, "/api/dead-letters", ACCESS_READ,
      "List the latest 50 tasks that each queue has given up on",
      .reply = "{letters:[{id:id queue:text subject_id:id? attempts:int result:text? created_at:time}]}",
      .run = list_letters },
    { "dead_letter_retry", HTTP_POST, "/api/dead-letters/{id}/retry", ACCESS_EDIT, "Try a dead letter again",
      .reply = "{queued:int}", .run = retry_letter, .button = "Retry", .done = "The task is queued again." },
    { "queue_retry", HTTP_POST, "/api/queues/{name}/retry", ACCESS_EDIT, "Try all of a queue's dead letters again",
      .reply = "{queued:int}", .run = retry_queue, .button = "Retry all", .done = "They are queued again." },
    { "picture_problem_list", HTTP_GET, "/api/picture-problems", ACCESS_READ,
      "List the latest 50 articles that were left without a picture",
      .reply = "{pictures:[{article_id:id url:url image_url:url? reason:text will_retry:bool at:time}]}",
      .run = list_picture_problems },
    { "picture_retry", HTTP_POST, "/api/picture-problems/retry", ACCESS_EDIT, "Try the missing pictures again",
      .errand = true, .button = "Try them again", .done = "The pictures are queued again." },
    { 0 },
};

static const struct console_page pages[] = {
    { "/admin/queues", ACCESS_READ, "Queues", TEMPLATE_ADMIN_QUEUES_HTML,
      CHOICES("overview_get", "dead_letter_list", "picture_problem_list"), .group = MENU_INTAKE,
      .icon = "M12 3l9 5-9 5-9-5zM3 12.5l9 5 9-5M3 17l9 5 9-5" },
    { 0 },
};
/* clang-format on */

const struct console_part queue_part = { "Queues", operations, .pages = pages };
