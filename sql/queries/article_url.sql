-- Where article $1 is.
SELECT url FROM article WHERE id = $1;
