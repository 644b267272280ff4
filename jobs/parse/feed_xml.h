/* feed_xml.h - RSS 0.9x, 1.0 and 2.0, Atom 0.3 and 1.0, and news sitemaps. */
#ifndef TIDINGS_PARSE_FEED_XML_H
#define TIDINGS_PARSE_FEED_XML_H

#include "jobs/parse/feed_build.h"
#include "jobs/parse/xml_repair.h"

/* `root` is a known root of feed_outline. */
enum status feed_xml_read(struct feed_build *build, struct span text, struct xml_root root);

#endif
