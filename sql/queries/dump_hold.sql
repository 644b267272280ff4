-- Keeps migrations and restores away until the session ends, and lifts any limit on time.
SET statement_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET tcp_user_timeout = 0; -- which also runs while we leave rows unread, as when the output is a pipe that waits
SELECT pg_advisory_lock_shared(1, 0);
