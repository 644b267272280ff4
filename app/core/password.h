/* password.h - passwords under scrypt. A hash names its own cost, so that the cost can rise in a later release. */
#ifndef TIDINGS_CORE_PASSWORD_H
#define TIDINGS_CORE_PASSWORD_H

#include "app/core/text.h"

enum { PASSWORD_MIN = 12, PASSWORD_MAX = 256 }; /* characters */

/* "scrypt$LOG2_N$R$P$SALT$KEY". ST_INVALID if the password is too short or too long. */
enum status password_hash(struct arena *arena, const char *password, const char **out);

/* ST_DENIED if it is wrong. A NULL `hash` is always so, and takes as long to say it. */
enum status password_verify(struct arena *arena, const char *password, const char *hash);

/* A hundred random bits, easy to read out and type. */
const char *password_invent(struct arena *arena);

#endif
