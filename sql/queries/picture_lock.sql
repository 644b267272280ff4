-- Locks the picture $1.
SELECT stored FROM picture WHERE name = $1 FOR UPDATE;
