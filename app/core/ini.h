/* ini.h - INI text as people type it, read by inih.
 *
 * On top of inih's syntax ("key = value", "key: value", comments after ";" or "#") it forgives indentation, no-break
 * spaces, spaces inside a section's brackets, and quotes, straight or curly, around a value. In quotes, ";" and "#"
 * are text. A value that ends in a comma takes in the next line, line break and all, if that is indented. */
#ifndef TIDINGS_CORE_INI_H
#define TIDINGS_CORE_INI_H

#include "app/core/text.h"

/* The spans last until the callback returns. */
struct ini_entry {
    struct span section; /* empty before the first heading */
    struct span key;
    struct span value;
    int line;
};

typedef enum status ini_callback(void *context, const struct ini_entry *entry);

/* Stops at the first error, the callback's or its own, and puts "NAME line N" before the cause. */
enum status ini_read(const char *name, struct span text, ini_callback *callback, void *context);

#endif
