-- A restore reads a file between its statements, and works on whole tables.
SET LOCAL idle_in_transaction_session_timeout = 0;
SET LOCAL maintenance_work_mem = '128MB';
