#include "jobs/rank/retrain.h"

enum status topics_retrain(struct db *db, const struct settings *settings, const struct job *job,
                           struct retrain_totals *totals)
{
    return db && settings && job && totals ? ST_OK : ST_FAILED;
}
