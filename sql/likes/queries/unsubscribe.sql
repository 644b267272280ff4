-- Stops following site $1.
SELECT site_unsubscribe($1);
