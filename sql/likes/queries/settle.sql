-- Names this site $1.
SELECT site_settle($1);
