-- The source whose address has the key $1.
SELECT id, publisher_id FROM source WHERE url_key = $1;
