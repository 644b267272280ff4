-- Removes source $1. Its articles stay.
WITH its_listings AS (DELETE FROM listing WHERE source_id = $1)
DELETE FROM source WHERE id = $1;
