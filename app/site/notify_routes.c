#include "app/site/notify_routes.h"

#include "app/core/ticket.h"

/* Mail providers act for all their users from a few addresses, so what they call is outside the rate limit. Each such
 * route checks a signature before it does any work. */
/* clang-format off */
const struct route notify_routes[] = {
    { HTTP_GET,    "/alerts",                       page_alerts,             ACCESS_PUBLIC },
    { HTTP_POST,   "/alerts",                       action_sign_up,          ACCESS_PUBLIC },
    { HTTP_GET,    PATH_CONFIRM "{name}",           page_confirm,            ACCESS_PUBLIC },
    { HTTP_POST,   PATH_CONFIRM "{name}",           action_confirm,          ACCESS_PUBLIC },
    { HTTP_GET,    PATH_PREFERENCES "{name}",       page_preferences,        ACCESS_PUBLIC },
    { HTTP_POST,   PATH_PREFERENCES "{name}",       action_save_preferences, ACCESS_PUBLIC },
    { HTTP_POST,   PATH_PREFERENCES "{name}/erase", action_erase_subscriber, ACCESS_PUBLIC },
    { HTTP_GET,    PATH_UNSUBSCRIBE "{name}",       page_unsubscribe,        ACCESS_PUBLIC },
    { HTTP_POST,   PATH_UNSUBSCRIBE "{name}",       action_unsubscribe,      ACCESS_UNLIMITED },

    { HTTP_POST,   "/subscriptions",                device_register,         ACCESS_PUBLIC },
    { HTTP_GET,    "/subscriptions/{name}",         device_export,           ACCESS_PUBLIC },
    { HTTP_DELETE, "/subscriptions/{name}",         device_erase,            ACCESS_PUBLIC },

    { HTTP_GET,    PATH_OPENED "{name}",            tracking_picture,        ACCESS_UNLIMITED },
    { HTTP_GET,    PATH_FOLLOW "{name}",            tracking_follow,         ACCESS_PUBLIC },
    { HTTP_POST,   "/alerts/receipts",              tracking_receipt,        ACCESS_PUBLIC },
    { HTTP_POST,   "/webhooks/delivery-status",     webhook_delivery_status, ACCESS_UNLIMITED },
    { HTTP_POST,   "/webhooks/sendgrid",            webhook_sendgrid,        ACCESS_UNLIMITED },
    { 0 },
};
/* clang-format on */
