-- The publisher of source $1.
SELECT publisher_id FROM source WHERE id = $1;
