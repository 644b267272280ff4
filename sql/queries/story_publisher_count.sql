-- How many publishers there are.
SELECT count(*) FROM publisher;
