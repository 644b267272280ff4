-- Source $1 no longer wants its subscription.
UPDATE subscription SET source_id = NULL WHERE source_id = $1;
