-- Locks source $1, if $2 is still its latest claim.
SELECT publisher_id FROM source WHERE id = $1 AND claim = $2 FOR NO KEY UPDATE;
