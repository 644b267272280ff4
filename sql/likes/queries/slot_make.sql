-- Starts keeping the changes of this site, $1, for site $2. It must read no table: if the catalog changes while the slot
-- is made, PostgreSQL fails a statement that has a scan open, with "buffer is not owned by resource owner".
SELECT pg_create_logical_replication_slot(link_name($1, $2), 'pgoutput') IS NULL;
