-- Records the picture $3, of $4 bytes, before its files are written. No row if article $1 is gone, has an image_url
-- other than $2, or may show no picture.
WITH wanting AS (
    SELECT id FROM article
    WHERE id = $1 AND image_url IS NOT DISTINCT FROM $2
      AND (SELECT shows FROM publisher WHERE id = publisher_id) <> 'headlines'
), added AS (
    INSERT INTO picture (name, bytes) SELECT $3, $4 FROM wanting ON CONFLICT DO NOTHING
)
SELECT id FROM wanting;
