-- Stops keeping changes for site $1, once whoever is reading them has been sent away.
SELECT pg_drop_replication_slot(slot_name) FROM peer_slot
WHERE CASE WHEN name <> $1 THEN false WHEN active THEN pg_terminate_backend(active_pid, 5000) IS NOT NULL ELSE true END;
