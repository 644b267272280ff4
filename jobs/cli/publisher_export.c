#include <libxml/xmlwriter.h>
#include <stdio.h>

#include "jobs/cli/catalog.h"
#include "jobs/cli/publisher_commands.h"
#include "jobs/parse/csv.h"

enum field { FEED_URL, TITLE, PUBLISHER, SITE_URL, REGION, CATEGORY, TIER, TIMEZONE, KIND, OPTIONS, FIELD_COUNT };

static const char *const column_names[FIELD_COUNT] = {
    "feed_url", "title", "publisher", "site_url",    "region",
    "category", "tier",  "timezone",  "source_kind", "source_options"
};
static const char *const opml_names[FIELD_COUNT] = { "xmlUrl",   "title", "publisher", "htmlUrl",    "region",
                                                     "category", "tier",  "timezone",  "sourceKind", "sourceOptions" };

struct row {
    const char *fields[FIELD_COUNT];
};

struct table {
    struct row *rows;
    size_t count;
};

/* What `publisher import` needs to make the same sources again. Retired ones, webhooks and secret headers are left out.
 */
static enum status tabulate(struct arena *arena, struct catalog catalog, struct table *out)
{
    size_t capacity = 0;
    for (size_t i = 0; i < catalog.count; i++) {
        const struct publisher *publisher = catalog.items[i].publisher;
        for (size_t j = 0; j < catalog.items[i].sources.count; j++) {
            const struct source *source = &catalog.items[i].sources.items[j];
            if (text_equal(source->state, "retired") || source->recipe.kind == SOURCE_WEBHOOK)
                continue;
            out->rows = arena_grow_array(arena, out->rows, out->count, &capacity, sizeof *out->rows);
            if (!out->rows)
                return status_fail(ST_NO_MEMORY, "out of memory");
            out->rows[out->count++] = (struct row){ {
                [FEED_URL] = source->url,
                [TITLE] = source->title,
                [PUBLISHER] = publisher->name,
                [SITE_URL] = publisher->url,
                [REGION] = source->region,
                [CATEGORY] = source->category,
                [TIER] = source->tier_pinned ? tier_name(source->tier) : NULL,
                [TIMEZONE] = source->timezone,
                [KIND] = source->recipe.kind == SOURCE_FEED ? NULL : source_kind_name(source->recipe.kind),
                [OPTIONS] = recipe_pack(arena, &source->recipe),
            } };
        }
    }
    return arena_status(arena);
}

static void add_csv_row(struct buf *out, const char *const fields[FIELD_COUNT])
{
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        csv_add_cell(out, fields[i]);
        buf_add_text(out, i + 1 < FIELD_COUNT ? "," : "\r\n");
    }
}

static enum status print_csv(struct arena *arena, struct table table)
{
    struct buf out = buf_in(arena);
    buf_add_text(&out, "\xEF\xBB\xBF"); /* without it Excel does not take the file for UTF-8 */
    add_csv_row(&out, column_names);
    for (size_t i = 0; i < table.count; i++)
        add_csv_row(&out, table.rows[i].fields);
    if (out.status == ST_OK)
        fputs(buf_text(&out), stdout);
    return buf_status(&out);
}

static enum status print_json(struct table table)
{
    enum status st = ST_OK;
    for (size_t i = 0; st == ST_OK && i < table.count; i++) {
        struct json_doc doc = json_start();
        for (size_t j = 0; j < FIELD_COUNT; j++)
            json_put_text(&doc, doc.root, column_names[j], table.rows[i].fields[j]);
        st = cli_print_json(&doc);
    }
    return st;
}

static bool open_element(xmlTextWriter *writer, const char *name)
{
    return xmlTextWriterStartElement(writer, (const xmlChar *)name) >= 0;
}

static bool add_attribute(xmlTextWriter *writer, const char *name, const char *value)
{
    return !value || xmlTextWriterWriteAttribute(writer, (const xmlChar *)name, (const xmlChar *)value) >= 0;
}

static bool add_outline(xmlTextWriter *writer, const struct row *row)
{
    bool written = open_element(writer, "outline") &&
                   add_attribute(writer, "type", row->fields[KIND] ? row->fields[KIND] : "rss") &&
                   add_attribute(writer, "text", row->fields[row->fields[TITLE] ? TITLE : PUBLISHER]);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        written = written && add_attribute(writer, opml_names[i], row->fields[i]);
    return written && xmlTextWriterEndElement(writer) >= 0;
}

static enum status print_opml(struct table table, const char *title)
{
    xmlTextWriter *writer = xmlNewTextWriter(xmlOutputBufferCreateFile(stdout, NULL));
    bool written = writer && xmlTextWriterSetIndent(writer, true) >= 0 &&
                   xmlTextWriterStartDocument(writer, NULL, "UTF-8", NULL) >= 0 && open_element(writer, "opml") &&
                   add_attribute(writer, "version", "2.0") && open_element(writer, "head") &&
                   xmlTextWriterWriteElement(writer, (const xmlChar *)"title", (const xmlChar *)title) >= 0 &&
                   xmlTextWriterEndElement(writer) >= 0 && open_element(writer, "body");
    for (size_t i = 0; written && i < table.count; i++)
        written = add_outline(writer, &table.rows[i]);
    written = written && xmlTextWriterEndDocument(writer) >= 0;
    xmlFreeTextWriter(writer);
    return written ? ST_OK : status_fail(ST_FAILED, "cannot write the output");
}

static enum status export_sources(struct cli *cli)
{
    const char *format = cli_option(cli, "format");
    const bool csv = span_is_fold(span_of(format), "csv");
    if (format && !csv && !span_is_fold(span_of(format), "opml"))
        return cli_blame_call(cli, status_fail(ST_INVALID, "--format is opml or csv, not \"%s\"", format));
    struct catalog catalog;
    struct table table = { 0 };
    enum status st = catalog_load(cli->db, cli->arena, 0, &catalog);
    if (st == ST_OK)
        st = tabulate(cli->arena, catalog, &table);
    if (st != ST_OK)
        return st;
    return cli->json ? print_json(table)
           : csv     ? print_csv(cli->arena, table)
                     : print_opml(table, cli->settings.site.name);
}

const struct command command_publisher_export = {
    .name = "publisher export",
    .usage = "",
    .summary = "Print all sources in a form that import reads",
    .needs = NEEDS_DATABASE,
    .run = export_sources,
    .options = { { "format", "FORMAT", "opml (the default) or csv" } },
};
