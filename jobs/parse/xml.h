/* xml.h - reading XML as a stream of elements: mended by xml_repair(), then parsed by libxml2.
 *
 * No DTD is read, no entity is expanded and nothing is fetched. Whatever a callback is given lasts until it returns. */
#ifndef TIDINGS_PARSE_XML_H
#define TIDINGS_PARSE_XML_H

#include "jobs/parse/xml_repair.h"

enum { XML_NAMES_MAX = 20000 }; /* different names in one document */

struct xml_element {
    struct span name;          /* without its prefix */
    const char *prefix;        /* or NULL */
    const char *namespace_uri; /* NULL if there is none, or its prefix was never declared */
    size_t depth;              /* the root's is 0; at most XML_DEPTH_MAX */
    int line;
    size_t attribute_count;
    const unsigned char *const *attributes; /* as libxml2 gives them */
};

struct xml_attribute {
    struct span name; /* without its prefix */
    const char *prefix;
    struct span value;
};

struct xml_attribute xml_attribute_at(const struct xml_element *element, size_t index);

/* The trimmed value of an attribute, whatever its prefix and letter case; empty if there is none. */
struct span xml_value(const struct xml_element *element, const char *name);

struct xml_reader {
    void *context;
    bool (*open)(void *context, const struct xml_element *element); /* false stops the reading */
    void (*text)(void *context, struct span piece);                 /* may be NULL */
    void (*close)(void *context, struct span name, size_t depth);   /* may be NULL */
};

/* `text` is well-formed UTF-8. ST_TOO_LARGE past XML_NAMES_MAX; ST_INVALID if not even the root's tag can be read. */
enum status xml_read(struct span text, struct xml_root root, const struct xml_outline *outline,
                     const struct xml_reader *reader);

#endif
