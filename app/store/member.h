/* member.h - whoever has got in, by an account or an API key, and what they may do. */
#ifndef TIDINGS_STORE_MEMBER_H
#define TIDINGS_STORE_MEMBER_H

#include "app/core/text.h"

enum scope { SCOPE_READ = 1, SCOPE_EDIT = 2, SCOPE_CAMPAIGNS = 4, SCOPE_ADMIN = 8, SCOPE_ALL = 15 };
enum { MEMBER_NAME_MAX = 64 };

/* Both end with NULL. */
extern const char *const scope_names[];
extern const char *const role_names[];

/* It points into no arena, so it lasts through an error. */
struct member {
    int64_t account_id; /* 0 for a key */
    int64_t key_id;
    unsigned scopes;
    char name[MEMBER_NAME_MAX + 1]; /* the account's, or "key 7" */
};

const char *scope_name(unsigned scope);

/* All that a scope, or a role, of that name allows; 0 if there is none. */
unsigned scope_grants(const char *name);
unsigned role_grants(const char *name);

#endif
