-- How many articles publisher $1 has.
SELECT count(*) FROM article WHERE publisher_id = $1;
