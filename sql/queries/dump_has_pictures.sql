-- Whether any picture should have files.
SELECT count(*) FROM (SELECT FROM picture WHERE stored LIMIT 1) AS one;
