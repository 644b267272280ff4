/* saved_reply.h - the arguments of `parse` and `extract`: a file that stands for a publisher's reply. */
#ifndef TIDINGS_CLI_SAVED_REPLY_H
#define TIDINGS_CLI_SAVED_REPLY_H

#include "jobs/cli/command.h"
#include "jobs/parse/page_input.h"

/* clang-format off */
#define SAVED_REPLY_OPTIONS \
    { "url", "URL", "where the file came from; relative links resolve against it" }, \
    { "content-type", "TYPE", "the Content-Type that it was served with" }, \
    { "timezone", "ZONE", "for dates that give none, such as Europe/Prague (default: UTC)" }
/* clang-format on */

/* Checks the options and reads the file, which may be gzipped. `noun` is "feed" or "page", for messages. */
enum status saved_reply_read(struct cli *cli, const char *noun, size_t max_bytes, struct page_input *out);

#endif
