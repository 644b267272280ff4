-- Follows site $1, whose database is at $2.
SELECT site_subscribe($1, $2);
