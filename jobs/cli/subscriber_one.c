/* The commands about one person, who is named by a mail address, a push endpoint or an FCM token. */
#include <stdio.h>

#include "app/store/campaign_json.h"
#include "jobs/cli/notify_commands.h"

static struct fingerprint named_key(const struct cli *cli)
{
    return subscriber_key(cli->arena, span_of(cli->args.items[0]));
}

static enum status show(struct cli *cli)
{
    struct subscriber subscriber;
    enum status st = subscriber_find(cli->db, cli->arena, 0, named_key(cli), &subscriber);
    if (st != ST_OK)
        return st;
    struct json_doc doc = json_start();
    st = subscriber_put_json(cli->db, cli->arena, &doc, doc.root, &subscriber);
    if (st == ST_OK && cli->json)
        return cli_print_json(&doc);
    const int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    const char *text = st == ST_OK && !doc.failed ? json_object_to_json_string_ext(doc.root, style) : NULL;
    if (text)
        puts(text);
    json_object_put(doc.root);
    return text || st != ST_OK ? st : status_fail(ST_NO_MEMORY, "out of memory");
}

static enum status say(const struct cli *cli, const char *key, bool value, const char *words)
{
    if (!cli->json) {
        puts(words);
        return ST_OK;
    }
    struct json_doc doc = json_start();
    json_put_bool(&doc, doc.root, key, value);
    return cli_print_json(&doc);
}

static enum status leave(struct cli *cli)
{
    struct subscriber subscriber;
    enum status st = subscriber_find(cli->db, cli->arena, 0, named_key(cli), &subscriber);
    if (st == ST_OK)
        st = subscriber_leave(cli->db, cli->arena, subscriber.id);
    return st == ST_OK ? say(cli, "left", true, "They get nothing more, unless they sign up again themselves.") : st;
}

static enum status erase(struct cli *cli)
{
    bool found = false;
    const enum status st = subscriber_erase(cli->db, cli->arena, named_key(cli), &found);
    if (st != ST_OK)
        return st;
    return say(cli, "erased", found,
               found ? "Erased. Only a hash is kept, so that no import brings them back."
                     : "Nobody had that address. Its hash is kept, so that no import adds it.");
}

#define ABOUT_ONE(verb, function, what)                                                                  \
    {                                                                                                    \
        .name = "subscriber " verb, .usage = "ADDRESS", .summary = (what), .min_args = 1, .max_args = 1, \
        .needs = NEEDS_DATABASE, .run = (function)                                                       \
    }

const struct command command_subscriber_show = ABOUT_ONE("show", show, "Print all that is kept about one subscriber");
const struct command command_subscriber_leave = ABOUT_ONE("leave", leave, "Unsubscribe someone who has asked you to");
const struct command command_subscriber_erase =
    ABOUT_ONE("erase", erase, "Remove all that is kept about one subscriber");
