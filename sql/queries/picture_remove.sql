-- Removes the picture $1 unless it is stored, which locks it for the deleting of its files. A crash that loses this
-- only repeats it, so it is not flushed to disk.
DELETE FROM picture USING set_config('synchronous_commit', 'off', true) WHERE name = $1 AND NOT stored RETURNING bytes;
