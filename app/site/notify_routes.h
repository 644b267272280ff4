/* notify_routes.h - subscribing, leaving, and providers' callbacks. notify_routes.c says which function answers what.
 */
#ifndef TIDINGS_SITE_NOTIFY_ROUTES_H
#define TIDINGS_SITE_NOTIFY_ROUTES_H

#include "app/site/site.h"

extern const struct route notify_routes[];

site_handler page_alerts, action_sign_up, page_confirm, action_confirm;
site_handler page_preferences, action_save_preferences, action_erase_subscriber, page_unsubscribe, action_unsubscribe;
site_handler device_register, device_export, device_erase;
site_handler tracking_picture, tracking_follow, tracking_receipt, webhook_delivery_status, webhook_sendgrid;

#endif
