-- Removes publisher $1's sources.
WITH removed AS (DELETE FROM source WHERE publisher_id = $1 RETURNING id)
DELETE FROM listing WHERE source_id = ANY (ARRAY(SELECT id FROM removed));
