/* source_options.h - how the `publisher` commands are told which sources, and what to set. */
#ifndef TIDINGS_CLI_SOURCE_OPTIONS_H
#define TIDINGS_CLI_SOURCE_OPTIONS_H

#include "app/store/source.h"
#include "jobs/cli/command.h"

/* clang-format off */
#define SOURCE_OPTIONS \
    { "region", "REGION", "a country (GB), a subdivision (US-VT), or none" }, \
    { "category", "CATEGORY", "such as sports, or none" }, \
    { "tier", "TIER", "pin it to high, medium or low; auto follows its history" }, \
    { "timezone", "ZONE", "for dates that give none, such as Europe/Prague; or none" }
#define OPTION_SOURCE { "source", "ID", "only this one of the publisher's sources" }
/* clang-format on */

/* Reads SOURCE_OPTIONS. */
enum status cli_read_source_change(struct cli *cli, struct source_change *out);

/* An address as a person types it, with or without its scheme, normalized; NULL if it is none. */
const char *cli_typed_url(struct arena *arena, const char *text);

/* Finds what `name` stands for: a publisher's id or domain, or a feed's address. `source` narrows it, if not NULL. */
enum status cli_find_sources(struct cli *cli, const char *name, const char *source, struct source_ref *out);

#endif
