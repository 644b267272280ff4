-- Batch $1 has the marks $2, of which $3 wait and $4 fly. $5 is what that does to the counts, and $6 a problem met.
WITH saved AS (
    UPDATE batch SET marks = $2, waiting = $3, flying = $4 WHERE id = $1 RETURNING campaign_id
)
SELECT tally_add(campaign_id, $5, $6) FROM saved WHERE 0 <> ANY ($5) OR $6 IS NOT NULL;
