#include "jobs/parse/xml.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <limits.h>

/* libxml2 gives five pointers for each attribute. */
enum { ATTRIBUTE_NAME, ATTRIBUTE_PREFIX, ATTRIBUTE_URI, ATTRIBUTE_VALUE, ATTRIBUTE_END, ATTRIBUTE_FIELDS };

struct reading {
    const struct xml_reader *reader;
    xmlParserCtxt *parser;
    struct span runs; /* the spans that xml_repair() has set aside, and that are still to come */
    size_t depth;
    bool stopped;
    enum status status;
};

struct xml_attribute xml_attribute_at(const struct xml_element *element, size_t index)
{
    const unsigned char *const *fields = element->attributes + index * ATTRIBUTE_FIELDS;
    return (struct xml_attribute){
        .name = span_of((const char *)fields[ATTRIBUTE_NAME]),
        .prefix = (const char *)fields[ATTRIBUTE_PREFIX],
        .value = { (const char *)fields[ATTRIBUTE_VALUE], (size_t)(fields[ATTRIBUTE_END] - fields[ATTRIBUTE_VALUE]) },
    };
}

struct span xml_value(const struct xml_element *element, const char *name)
{
    for (size_t i = 0; i < element->attribute_count; i++) {
        const struct xml_attribute attribute = xml_attribute_at(element, i);
        if (span_is_fold(attribute.name, name))
            return span_trim(attribute.value);
    }
    return span_of(NULL);
}

static void on_open(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri, int namespace_count,
                    const xmlChar **namespaces, int attribute_count, int defaulted_count, const xmlChar **attributes)
{
    (void)namespace_count, (void)namespaces, (void)defaulted_count;
    struct reading *reading = context;
    const struct xml_element element = {
        .name = span_of((const char *)name),
        .prefix = (const char *)prefix,
        .namespace_uri = (const char *)uri,
        .depth = reading->depth++,
        .line = xmlSAX2GetLineNumber(reading->parser),
        .attribute_count = (size_t)attribute_count,
        .attributes = attributes,
    };
    /* libxml2's table of names stops growing, and would then make the time quadratic. */
    if (xmlDictSize(reading->parser->dict) > XML_NAMES_MAX)
        reading->status = status_fail(ST_TOO_LARGE, "XML with more than %d different names", XML_NAMES_MAX);
    reading->stopped = reading->status != ST_OK || !reading->reader->open(reading->reader->context, &element);
    if (reading->stopped)
        xmlStopParser(reading->parser);
}

static void on_close(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)prefix, (void)uri;
    struct reading *reading = context;
    reading->depth--;
    if (reading->reader->close)
        reading->reader->close(reading->reader->context, span_of((const char *)name), reading->depth);
}

static void on_text(void *context, const xmlChar *text, int len)
{
    const struct reading *reading = context;
    if (reading->reader->text)
        reading->reader->text(reading->reader->context, (struct span){ (const char *)text, (size_t)len });
}

static void on_run(void *context, const xmlChar *target, const xmlChar *data)
{
    (void)target, (void)data;
    struct reading *reading = context;
    struct span run;
    memcpy(&run, reading->runs.data, sizeof run);
    reading->runs = span_skip(reading->runs, sizeof run);
    if (reading->reader->text)
        reading->reader->text(reading->reader->context, run);
}

/* Namespace errors are all that repair leaves, and they do no harm. Without a handler libxml2 would print them. */
#if LIBXML_VERSION >= 21200
static void on_error(void *context, const xmlError *error)
#else
static void on_error(void *context, xmlError *error)
#endif
{
    struct reading *reading = context;
    if (reading->status != ST_OK || reading->stopped)
        return;
    if (error->code == XML_ERR_NO_MEMORY)
        reading->status = status_fail(ST_NO_MEMORY, "out of memory");
    else if (error->level == XML_ERR_FATAL)
        reading->status = status_fail(ST_INVALID, "XML that is damaged beyond repair at line %d", error->line);
}

static enum status parse(struct buf *xml, struct span runs, const struct xml_reader *reader)
{
    struct reading reading = { .reader = reader,
                               .runs = runs,
                               .parser = xmlCreateMemoryParserCtxt(buf_text(xml), (int)xml->len) };
    if (!reading.parser)
        return status_fail(ST_NO_MEMORY, "out of memory");
    /* With no DTD, NOENT only decodes "&amp;" in values, and HUGE only lifts limits that the body's size sets. */
    xmlCtxtUseOptions(reading.parser, XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_HUGE);
    *reading.parser->sax = (xmlSAXHandler){
        .initialized = XML_SAX2_MAGIC,
        .startElementNs = on_open,
        .endElementNs = on_close,
        .characters = on_text,
        .ignorableWhitespace = on_text,
        .cdataBlock = on_text,
        .processingInstruction = on_run,
        .serror = on_error,
    };
    reading.parser->userData = &reading;
    xmlParseDocument(reading.parser);
    xmlFreeParserCtxt(reading.parser);
    return reading.status;
}

enum status xml_read(struct span text, struct xml_root root, const struct xml_outline *outline,
                     const struct xml_reader *reader)
{
    struct buf xml = buf_on_heap(INT_MAX);
    struct buf runs = buf_on_heap(INT_MAX);
    xml_repair(&xml, &runs, text, root, outline);
    enum status st = buf_status(runs.status == ST_OK ? &xml : &runs);
    if (st == ST_OK && (!span_ends_fold(buf_span(&xml), ">") || span_ends_fold(buf_span(&xml), "-->")))
        st = status_fail(ST_INVALID, "XML whose first tag is damaged or cut short");
    if (st == ST_OK)
        st = parse(&xml, buf_span(&runs), reader);
    buf_free(&runs);
    buf_free(&xml);
    return st;
}
