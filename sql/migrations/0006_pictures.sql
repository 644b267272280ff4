-- Thumbnails.
SELECT;
