-- Run on each new connection. Every query here has one good plan, and planning or compiling it anew would cost more
-- than running it. A plan made while a table was small is kept as it grows, so none may count on scanning.
SET plan_cache_mode = force_generic_plan;
SET enable_seqscan = off;
SET jit = off;
SET timezone = 'UTC';
-- A statement that we have given up on ends, rather than holding its connection for as long as a lock lasts.
SET client_connection_check_interval = '1s';
-- A frozen process does not keep its locks for ever.
SET idle_in_transaction_session_timeout = '60s';
-- Nor does a machine that has died or been cut off, nor its leases and its share of max_connections.
SET tcp_keepalives_idle = 4;
SET tcp_keepalives_interval = 2;
SET tcp_user_timeout = '10s';
