-- Answers only if the tables of votes can be read.
SELECT FROM vote, standing, tally LIMIT 0;
