-- What linking needs to know of a site, and of the slot and the subscription that it has for site $1.
SELECT name, current_database() || ' since ' || pg_postmaster_start_time() AS identity,
       current_setting('wal_level') = 'logical' AS can_publish,
       current_setting('max_slot_wal_keep_size') <> '-1' AS log_is_capped,
       current_setting('is_superuser')::boolean AS is_superuser,
       EXISTS (SELECT FROM peer_slot WHERE peer_slot.name = $1 AND wal_status <> 'lost') AS keeps_changes,
       EXISTS (SELECT FROM pg_subscription WHERE subname = link_name($1, home.name)) AS subscribes,
       EXISTS (SELECT FROM peer WHERE peer.name = $1)
           OR EXISTS (SELECT FROM peer_slot WHERE peer_slot.name = $1) AS knows
FROM home;
