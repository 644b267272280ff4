/* command.h - what a subcommand of `tidings` declares, and what it is given.
 *
 * The dispatcher checks the options and the number of arguments, answers --help, and loads what the command needs
 * before it runs. Every command also takes --json and --config. */
#ifndef TIDINGS_CLI_COMMAND_H
#define TIDINGS_CLI_COMMAND_H

#include "app/core/json.h"
#include "app/core/settings.h"

enum { COMMAND_OPTIONS_MAX = 32 };

struct command_option {
    const char *name;  /* without the dashes */
    const char *value; /* what to call its value in the help, or NULL if it takes none */
    const char *help;
};

enum command_needs {
    NEEDS_NOTHING,
    NEEDS_SETTINGS,
    NEEDS_ANY_DATABASE, /* connected, whatever its schema */
    NEEDS_DATABASE,     /* connected, with this release's schema */
};

struct cli {
    const struct command *command;
    struct arena *arena;
    struct text_list args;
    const char *values[COMMAND_OPTIONS_MAX]; /* by the option's place in the command */
    const char *config;
    bool json;
    bool wrong_call;
    bool is_job; /* it has started one, and so has counts to save */
    struct settings settings;
    struct db *db;
};

struct command {
    const char *name;  /* one or two words */
    const char *usage; /* its arguments */
    const char *summary;
    size_t min_args, max_args;
    enum command_needs needs;
    enum status (*run)(struct cli *cli);
    struct command_option options[COMMAND_OPTIONS_MAX];
};

/* Fills in the arguments and options from what follows the command's name. *help is set by --help. */
enum status cli_read_arguments(struct cli *cli, int argc, char **argv, bool *help);
void cli_print_help(const struct command *command);

/* For a command that learns only from its options what it needs. */
enum status cli_load_settings(struct cli *cli);
enum status cli_open_database(struct cli *cli, bool check_schema);

/* The option's value: NULL if it was not given, "" for one that takes none. */
const char *cli_option(const struct cli *cli, const char *name);

/* Leaves *out alone if the option was not given. */
enum status cli_option_int(struct cli *cli, const char *name, int64_t min, int64_t max, int64_t *out);

/* Passes `st` on, and makes a failure exit with 2: the call was wrong, not the world. */
enum status cli_blame_call(struct cli *cli, enum status st);

/* Prints the document as one line, and frees it. */
enum status cli_print_json(struct json_doc *doc);

#endif
