/* self.h - runs another command of this same program, as a child. */
#ifndef TIDINGS_CLI_SELF_H
#define TIDINGS_CLI_SELF_H

#include <sys/types.h>

#include "jobs/cli/command.h"

/* Starts `tidings WORDS...` with our settings. `words` ends with NULL. Returns as fork() does in the parent.
 * If we are killed outright the child gets SIGTERM, so that our successor does not find it still at work. */
pid_t self_start(const struct cli *cli, const char *const *words);

#endif
