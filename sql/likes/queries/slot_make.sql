-- Starts keeping this site's changes for site $1.
SELECT pg_create_logical_replication_slot(link_name(name, $1), 'pgoutput') IS NULL FROM home;
