#include "jobs/cli/command.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

#include "app/store/schema.h"
#include "jobs/ingest/filing.h"

static const struct command_option common_options[] = {
    { "json", NULL, "print one JSON object a line" },
    { "config", "FILE", "the settings file (default: $TIDINGS_CONF)" },
    { "help", NULL, "show this help" },
};

enum { CONNECT_TIMEOUT_MS = 10000, CROWDED_PAUSE_MS = 200 };
enum { OPTION_JSON, OPTION_CONFIG, OPTION_HELP };

static const struct command_option *find_option(const struct command_option *options, size_t count, struct span name)
{
    for (size_t i = 0; i < count && options[i].name; i++)
        if (span_is(name, options[i].name))
            return &options[i];
    return NULL;
}

/* Reads the option at argv[*at], and moves *at past its value if that is a word of its own. */
static enum status read_option(struct cli *cli, int argc, char **argv, int *at, const char **common_values)
{
    const char *word = text_equal(argv[*at], "-h") ? "--help" : argv[*at];
    struct span rest = span_skip(span_of(word), 2);
    const struct span name = span_cut(&rest, "=");
    const struct command_option *own = find_option(cli->command->options, COMMAND_OPTIONS_MAX, name);
    const struct command_option *option = own ? own : find_option(common_options, COUNT_OF(common_options), name);
    if (!option || word[1] != '-')
        return status_fail(ST_INVALID, "unknown option %s", word);

    const char *value = strchr(word, '=') ? rest.data : NULL;
    if (value && !option->value)
        return status_fail(ST_INVALID, "--%s takes no value", option->name);
    if (!value && option->value) {
        if (*at + 1 == argc || span_starts(span_of(argv[*at + 1]), "--"))
            return status_fail(ST_INVALID, "--%s needs a value: %s", option->name, option->value);
        value = argv[++*at];
    }
    *(own ? &cli->values[own - cli->command->options] : &common_values[option - common_options]) = value ? value : "";
    return ST_OK;
}

enum status cli_read_arguments(struct cli *cli, int argc, char **argv, bool *help)
{
    const char *common_values[COUNT_OF(common_options)] = { 0 };
    const char **args = arena_alloc_array(cli->arena, (size_t)argc + 1, sizeof *args);
    if (!args)
        return arena_status(cli->arena);
    size_t count = 0;
    bool options_ended = false;
    for (int i = 0; i < argc; i++) {
        enum status st = ST_OK;
        if (options_ended || argv[i][0] != '-' || !argv[i][1])
            args[count++] = argv[i];
        else if (text_equal(argv[i], "--"))
            options_ended = true;
        else
            st = read_option(cli, argc, argv, &i, common_values);
        if (st != ST_OK)
            return cli_blame_call(cli, st);
    }
    cli->args = (struct text_list){ args, count };
    cli->json = common_values[OPTION_JSON] != NULL;
    cli->config = common_values[OPTION_CONFIG];
    *help = common_values[OPTION_HELP] != NULL;

    if (!*help && count < cli->command->min_args)
        return cli_blame_call(cli, status_fail(ST_INVALID, "missing %s", cli->command->usage));
    if (!*help && count > cli->command->max_args)
        return cli_blame_call(cli, status_fail(ST_INVALID, "unexpected \"%s\"", args[cli->command->max_args]));
    return ST_OK;
}

static void print_options(const struct command_option *options, size_t count)
{
    for (size_t i = 0; i < count && options[i].name; i++) {
        char spelling[64];
        snprintf(spelling, sizeof spelling, "--%s %s", options[i].name, options[i].value ? options[i].value : "");
        printf("  %-24s %s\n", spelling, options[i].help);
    }
}

void cli_print_help(const struct command *command)
{
    printf("Usage: tidings %s%s%s [options]\n\n%s.\n\n", command->name, *command->usage ? " " : "", command->usage,
           command->summary);
    print_options(command->options, COMMAND_OPTIONS_MAX);
    print_options(common_options, COUNT_OF(common_options));
}

enum status cli_load_settings(struct cli *cli)
{
    const enum status st = settings_load(cli->arena, cli->config, &cli->settings);
    filing_configure(&cli->settings);
    return st == ST_OK ? log_open("tidings", (enum log_level)cli->settings.log.level, cli->settings.log.file) : st;
}

/* Where connections are few, a moment's requests may hold them all. libpq gives no code for that, only the words. */
static enum status connect_when_there_is_room(struct db *db)
{
    const int64_t deadline = clock_ms() + CONNECT_TIMEOUT_MS;
    enum status st = db_connect(db);
    while (st == ST_UNAVAILABLE && strstr(status_cause(st), "too many c") && clock_ms() < deadline) {
        clock_sleep_ms(CROWDED_PAUSE_MS);
        st = db_connect(db);
    }
    return st;
}

enum status cli_open_database(struct cli *cli, bool check_schema)
{
    const struct db_options options = {
        .url = cli->settings.database.url,
        .name = "tidings",
        .connect_timeout_ms = CONNECT_TIMEOUT_MS,
    };
    enum status st = db_create(&options, &cli->db);
    if (st == ST_OK)
        st = connect_when_there_is_room(cli->db);
    return st == ST_OK && check_schema ? schema_check(cli->db, cli->arena) : st;
}

const char *cli_option(const struct cli *cli, const char *name)
{
    const struct command_option *option = find_option(cli->command->options, COMMAND_OPTIONS_MAX, span_of(name));
    assert(option);
    return cli->values[option - cli->command->options];
}

enum status cli_option_int(struct cli *cli, const char *name, int64_t min, int64_t max, int64_t *out)
{
    const char *value = cli_option(cli, name);
    if (!value || span_to_int(span_of(value), min, max, out))
        return ST_OK;
    return cli_blame_call(cli, status_fail(ST_INVALID,
                                           "--%s takes a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"",
                                           name, min, max, value));
}

enum status cli_blame_call(struct cli *cli, enum status st)
{
    cli->wrong_call = st != ST_OK;
    return st;
}

enum status cli_print_json(struct json_doc *doc)
{
    struct buf line = buf_on_heap(SIZE_MAX);
    const enum status st = json_finish(doc, &line);
    if (st == ST_OK)
        puts(buf_text(&line));
    buf_free(&line);
    return st;
}
