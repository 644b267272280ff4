-- Campaign $1, with its counts.
SELECT * FROM campaign_shown WHERE id = $1;
