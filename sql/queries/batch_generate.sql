-- The argument is that of campaign_generate().
SELECT campaign_generate($1) AS worked;
