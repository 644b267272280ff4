#include "app/store/member.h"

const char *const scope_names[] = { "read", "edit", "campaigns", "admin", NULL };
const char *const role_names[] = { "editor", "sender", "admin", NULL };

const char *scope_name(unsigned scope)
{
    return scope_names[__builtin_ctz(scope)];
}

unsigned scope_grants(const char *name)
{
    for (unsigned scope = SCOPE_READ; scope <= SCOPE_ADMIN; scope <<= 1)
        if (text_equal(name, scope_name(scope)))
            return scope == SCOPE_ADMIN ? SCOPE_ALL : scope == SCOPE_EDIT ? SCOPE_EDIT | SCOPE_READ : scope;
    return 0;
}

unsigned role_grants(const char *name)
{
    if (text_equal(name, "editor"))
        return scope_grants("edit");
    return text_equal(name, "sender") ? SCOPE_CAMPAIGNS : text_equal(name, "admin") ? SCOPE_ALL : 0;
}
