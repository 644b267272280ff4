/* The `tidings` program: finds the subcommand, gives it what it needs, and turns its status into an exit code. */
#include <stdio.h>
#include <sys/prctl.h>

#include "app/core/utf8.h"
#include "app/core/version.h"
#include "app/store/schema.h"
#include "jobs/cli/commands.h"
#include "jobs/cli/job_run.h"

#define COMMAND_MEMORY (1024 * MIB)

enum { EXIT_DONE, EXIT_FAILED, EXIT_WRONG_CALL };

/* In the order of the help. */
static const struct command *const *const tables[] = {
    publisher_commands, intake_commands,  editorial_commands, topic_commands, story_commands, job_commands,
    operator_commands,  account_commands, notify_commands,    like_commands,  file_commands,
};

/* NULL past the last. */
static const struct command *command_at(size_t index)
{
    for (size_t table = 0; table < COUNT_OF(tables); table++)
        for (const struct command *const *command = tables[table]; *command; command++)
            if (index-- == 0)
                return *command;
    return NULL;
}

static bool is_in_group(const struct command *command, const char *group)
{
    struct span name = span_of(command->name);
    return span_is(span_cut(&name, " "), group);
}

static void print_commands(FILE *out, const char *group)
{
    fputs("Usage: tidings COMMAND [options]\n\n", out);
    for (size_t i = 0; command_at(i); i++)
        if (!group || is_in_group(command_at(i), group))
            fprintf(out, "  %-18s %s\n", command_at(i)->name, command_at(i)->summary);
    fputs("\nEvery command takes --help, --json and --config FILE.\n", out);
}

/* Where the command's name begins: --json and --config may come before it. */
static int first_word(int argc, char **argv)
{
    int at = 1;
    while (at < argc && (text_equal(argv[at], "--json") || span_starts(span_of(argv[at]), "--config")))
        at += text_equal(argv[at], "--config") ? 2 : 1;
    return at < argc ? at : argc;
}

static const struct command *find_command(char **words, int *word_count)
{
    for (size_t i = 0; words[0] && command_at(i); i++) {
        const char *space = strchr(command_at(i)->name, ' ');
        *word_count = space ? 2 : 1;
        if (is_in_group(command_at(i), words[0]) && (!space || text_equal(space + 1, words[1])))
            return command_at(i);
    }
    return NULL;
}

static int answer_without_command(char **words)
{
    static const char *const asks_for_help[] = { "--help", "-h", "help" };
    if (text_equal(words[0], "--version")) {
        puts("tidings " TIDINGS_VERSION);
        return EXIT_DONE;
    }
    const char *group = NULL;
    for (size_t i = 0; words[0] && command_at(i); i++)
        if (is_in_group(command_at(i), words[0]))
            group = words[0];
    const char *word = words[group ? 1 : 0];
    if (span_in_fold(span_of(word), asks_for_help, COUNT_OF(asks_for_help))) {
        print_commands(stdout, group);
        return EXIT_DONE;
    }
    if (word)
        fprintf(stderr, "tidings: unknown command \"%s\"\n\n", word);
    print_commands(stderr, group);
    return EXIT_WRONG_CALL;
}

static enum status prepare(struct cli *cli)
{
    const enum command_needs needs = cli->command->needs;
    if (needs == NEEDS_NOTHING)
        return settings_defaults(cli->arena, &cli->settings);
    enum status st = cli_load_settings(cli);
    if (st == ST_OK && needs >= NEEDS_ANY_DATABASE)
        st = cli_open_database(cli, needs == NEEDS_DATABASE);
    return st;
}

static enum status run(struct cli *cli, int argc, char **argv)
{
    bool help = false;
    enum status st = cli_read_arguments(cli, argc, argv, &help);
    if (st == ST_OK && help) {
        cli_print_help(cli->command);
        return ST_OK;
    }
    if (st == ST_OK)
        st = prepare(cli);
    if (st == ST_OK)
        st = cli->command->run(cli);
    if (st == ST_OK && (fflush(stdout) != 0 || ferror(stdout)))
        st = status_fail(ST_FAILED, "cannot write the output");
    return st;
}

/* As cron and `tidings run` start a job. */
static bool is_unattended(const struct cli *cli)
{
    for (size_t i = 0; i < COMMAND_OPTIONS_MAX; i++)
        if (cli->values[i] && text_equal(cli->command->options[i].name, "quiet"))
            return !cli->wrong_call;
    return false;
}

static void report(const struct cli *cli, enum status st)
{
    if (is_unattended(cli)) {
        log_error("job failed", log_cause(st));
        if (!cli->settings.log.file) /* that went to standard error, where once is enough */
            return;
    }
    /* The cause may quote a stranger, who must not get to send the terminal an escape sequence. */
    const char *cause = utf8_line(cli->arena, span_of(status_cause(st)), STATUS_CAUSE_SIZE);
    fflush(stdout);
    fprintf(stderr, "tidings %s: %s\n", cli->command->name, cause ? cause : "out of memory");
    if (cli->wrong_call)
        fprintf(stderr, "See: tidings %s --help\n", cli->command->name);
}

int main(int argc, char **argv)
{
    prctl(PR_SET_NAME, "tidings"); /* or top would show a job as "exe", and the bundle as its loader */
    const int at = first_word(argc, argv);
    int word_count = 0;
    const struct command *command = find_command(argv + at, &word_count);
    if (!command)
        return answer_without_command(argv + at);
    /* What is left, once the name is taken out, is the command's options and arguments. */
    memmove(argv + at, argv + at + word_count, (size_t)(argc - at - word_count) * sizeof *argv);

    struct arena arena = arena_make(COMMAND_MEMORY);
    struct cli cli = { .command = command, .arena = &arena };
    log_set_command(command->name);
    const enum status st = run(&cli, argc - 1 - word_count, argv + 1);
    if (st != ST_OK)
        report(&cli, st);
    if (cli.is_job)
        cli_end_job(&cli);
    db_close(cli.db);
    arena_free(&arena);
    return st == ST_OK ? EXIT_DONE : cli.wrong_call ? EXIT_WRONG_CALL : EXIT_FAILED;
}
