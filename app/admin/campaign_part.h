/* campaign_part.h - what campaign_part.c and campaign_routes.c declare routes for. */
#ifndef TIDINGS_ADMIN_CAMPAIGN_PART_H
#define TIDINGS_ADMIN_CAMPAIGN_PART_H

#include "app/admin/screen.h"

typedef enum status operation_run(struct call *call);
typedef enum status page_prepare(struct screen *screen);

/* campaign_calls.c */
operation_run campaigns_list, campaigns_get, campaigns_audience, campaigns_progress, campaigns_dead_letters;
operation_run campaigns_create, campaigns_preview, campaigns_test, campaigns_send_one, campaigns_act;

/* campaign_people.c */
operation_run subscribers_list, subscribers_get, subscribers_end, subscribers_erase;
page_prepare subscribers_prepare_list, subscribers_prepare_one;
enum status subscribers_download(struct request *req);

/* campaign_pages.c */
page_prepare campaigns_prepare_draft, campaigns_prepare_one;
enum status campaigns_try_draft(struct request *req);

#endif
