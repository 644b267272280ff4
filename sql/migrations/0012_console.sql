-- The console: accounts, sessions, keys and the record of changes.
SELECT;
