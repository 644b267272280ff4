-- Counts a click on article $1, waiting at most $2 milliseconds for a lock.
SELECT click_record($1, $2);
