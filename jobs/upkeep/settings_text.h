/* settings_text.h - writing settings so that they are read back as they were. */
#ifndef TIDINGS_UPKEEP_SETTINGS_TEXT_H
#define TIDINGS_UPKEEP_SETTINGS_TEXT_H

#include "app/core/buf.h"

#define SETTINGS_SYSTEM_FILE "/etc/tidings/tidings.conf"

/* The file that settings_load() would look for, whether or not it is there. */
const char *settings_text_path(const char *given);

/* Appends "key = value", in quotes if it needs them. ST_INVALID if no spelling would be read back as `value`. */
enum status settings_text_add(struct buf *out, const char *key, const char *value);

#endif
