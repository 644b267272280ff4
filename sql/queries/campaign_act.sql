-- The arguments are those of campaign_act().
SELECT campaign_act($1, $2) AS refusing_state;
