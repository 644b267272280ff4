-- For a session whose work is on whole tables.
RESET enable_seqscan;
RESET plan_cache_mode;
