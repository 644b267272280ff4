#include "app/admin/source_fields.h"

#include "app/store/report.h"

enum status call_check_publisher(struct call *call)
{
    const int64_t id = call_int(call, "publisher_id", 0);
    const enum status st = id ? report_publisher(call->db, call->arena, id, &(struct db_row){ 0 }) : ST_OK;
    return st == ST_NOT_FOUND ? status_fail(ST_INVALID, "publisher_id is no publisher's number") : st;
}
