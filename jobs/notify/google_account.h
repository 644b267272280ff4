/* google_account.h - a Firebase service account, and the OAuth access tokens that its key obtains. */
#ifndef TIDINGS_NOTIFY_GOOGLE_ACCOUNT_H
#define TIDINGS_NOTIFY_GOOGLE_ACCOUNT_H

#include "app/core/settings.h"

struct google_account;

/* Reads fcm.key_file, and asks nothing of the network. ST_INVALID says what the file lacks. */
enum status google_account_open(const struct settings *settings, struct google_account **out);
void google_account_free(struct google_account *account);

const char *google_account_project(const struct google_account *account);

/* Valid until the next call. It waits for a new one when the last is near its end, or has been dropped. */
enum status google_account_token(struct google_account *account, const char **token);
void google_account_drop_token(struct google_account *account);

#endif
