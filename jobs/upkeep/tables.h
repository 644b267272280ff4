/* tables.h - one database's rows, into a backup and out of it, a few megabytes at a time. */
#ifndef TIDINGS_UPKEEP_TABLES_H
#define TIDINGS_UPKEEP_TABLES_H

#include "app/store/dump.h"
#include "jobs/upkeep/archive.h"

/* As they were at one moment, after dump_hold(). Both add to *rows. */
enum status tables_add(struct archive_writer *writer, struct dump *dump, int64_t *rows);

/* In a transaction: replaces what is there. */
enum status tables_load(const struct archive *archive, struct dump *dump, int64_t *rows);

#endif
