-- Where article $1 is, though it has been pruned.
SELECT url FROM article WHERE id = $1 UNION ALL SELECT url FROM pruned_article WHERE id = $1 LIMIT 1;
