-- So that a peer which stays away cannot fill the disk.
ALTER SYSTEM SET max_slot_wal_keep_size = '10GB';
