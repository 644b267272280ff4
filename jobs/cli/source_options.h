/* source_options.h - how the `publisher` commands are told which sources, and what to set. */
#ifndef TIDINGS_CLI_SOURCE_OPTIONS_H
#define TIDINGS_CLI_SOURCE_OPTIONS_H

#include "app/core/typed.h"
#include "jobs/cli/command.h"
#include "jobs/fetch/add_source.h"

/* clang-format off */
#define SOURCE_OPTIONS \
    { "region", "REGION", "a country (GB), a subdivision (US-VT), or none" }, \
    { "category", "CATEGORY", "such as sports, or none" }, \
    { "tier", "TIER", "pin it to high, medium or low; auto follows its history" }, \
    { "timezone", "ZONE", "for dates that give none, such as Europe/Prague; or none" }
#define OWNER_OPTIONS \
    { "name", "NAME", "the publisher's name (default: from the source's title)" }, \
    { "publisher", "ID", "put it under this publisher (default: that of its site)" }
#define RECIPE_OPTIONS \
    { "kind", "KIND", "feed (sitemaps too), json, page or webhook (default: by what is there)" }, \
    { "header", "HEADER", "a secret, such as \"Authorization: Bearer ...\"; @FILE holds it; or none" }, \
    { "item", "RULE", "each article: a CSS selector on a page, a path such as data.posts in JSON" }, \
    { "link", "RULE", "its link, within the item" }, \
    { "title", "RULE", "its title" }, \
    { "date", "RULE", "its date" }, \
    { "picture", "RULE", "its picture" }, \
    { "summary", "PATH", "JSON: its summary" }, \
    { "author", "PATH", "JSON: its authors, such as authors[*].name" }, \
    { "guid", "PATH", "JSON: its lasting id" }, \
    { "tags", "PATH", "JSON: its tags" }, \
    { "next", "PATH", "JSON: the next page's address, or the value for --page-param" }, \
    { "page-param", "NAME", "JSON: the parameter that chooses a page" }, \
    { "preset", "NAME", "JSON: wordpress sets all the paths, and finds a site's posts" }
#define OPTION_SOURCE { "source", "ID", "only this one of the publisher's sources" }
/* clang-format on */

/* Reads SOURCE_OPTIONS. */
enum status cli_read_source_change(struct cli *cli, struct source_change *out);

/* Reads RECIPE_OPTIONS, and `address` unless it is NULL. */
enum status cli_read_source_wish(struct cli *cli, const char *address, struct source_wish *out);

/* Finds what `name` stands for: a publisher's id or domain, or a feed's address. `source` narrows it, if not NULL. */
enum status cli_find_sources(struct cli *cli, const char *name, const char *source, struct source_ref *out);

#endif
