-- Advisory lock kind 16: one watcher at a time. It keeps the lock while it waits for the mail server.
SELECT pg_try_advisory_xact_lock(16, 0) AS locked, set_config('idle_in_transaction_session_timeout', '10min', true);
