-- Answers only if the feed's tables can be read.
SELECT FROM article, placement, publisher LIMIT 0;
