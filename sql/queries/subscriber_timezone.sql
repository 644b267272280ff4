-- Whether $1 names a time zone.
SELECT timezone_is_known($1) AS known;
