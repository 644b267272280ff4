/* topics.h - what the commands about categories share. */
#ifndef TIDINGS_CLI_TOPICS_H
#define TIDINGS_CLI_TOPICS_H

#include "jobs/cli/command.h"

extern const struct command command_rule_add;
extern const struct command command_rule_list;
extern const struct command command_rule_remove;

/* As an array in the document's root. */
void cli_put_texts(struct json_doc *doc, const char *key, struct text_list texts);

#endif
