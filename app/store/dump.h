/* dump.h - a database's rows as the text of COPY, out and back in, for backups.
 *
 * No schema is dumped: the migrations make it again. So it takes only the tables' owner and no pg_dump, moves between
 * versions of PostgreSQL, and leaves alone whatever else the database holds. */
#ifndef TIDINGS_STORE_DUMP_H
#define TIDINGS_STORE_DUMP_H

#include "app/store/schema.h"

struct dump_table {
    const char *name;
    struct embedded copy_out, copy_in; /* for db_copy_out() and db_copy_in() */
};

struct dump {
    const struct schema *schema;
    struct db *db;
    struct arena *arena;
    int version;

    /* Filled in by dump_begin() and dump_make_room(). */
    const struct dump_table *tables;
    size_t table_count;
    const char *sequences; /* JSON; by dump_begin() alone */
    const char *closing_script;
};

/* Sets `version`, and keeps it from changing until the connection is closed. */
enum status dump_hold(struct dump *dump);

/* First in a transaction, which then sees one moment and stops no writer. */
enum status dump_begin(struct dump *dump);

struct dump_target {
    bool has_data;  /* more than `tidings init` makes */
    bool is_linked; /* to another Like site */
};

/* What a restore would replace. */
enum status dump_inspect(const struct dump *dump, struct dump_target *out);

/* These two go in one transaction, with the rows copied in between. The first replaces all of ours by empty tables of
 * `version`; the second, given `sequences`, checks the rows and upgrades them to this release. */
enum status dump_make_room(struct dump *dump);
enum status dump_complete(const struct dump *dump);

/* Last in that transaction, for each database: see restore_settle.sql. */
enum status dump_settle_news(struct db *db, struct arena *arena, int64_t *campaigns_paused);
enum status dump_settle_likes(struct db *db, struct arena *arena, const char *site);

/* Whether pictures.folder should be there: the first picture makes it. True if that cannot be told. */
bool dump_expects_pictures(struct db *db, struct arena *arena);

/* Compares the files in one subfolder of the pictures with the database. Pictures that lack a file are queued to be
 * made again, and added to *lost. *strays are the files that it does not know. */
enum status dump_square_pictures(struct db *db, struct arena *arena, const char *subfolder, struct text_list files,
                                 int64_t *lost, struct text_list *strays);

#endif
