-- What rules look at, and what they last gave, in the $2 articles from id $1 downwards.
SELECT id, publisher_id, url, title, author, tags, coalesce(ruled, '{}') AS ruled, labels,
       hashtextextended(concat(publisher_id, url, title, author, tags), 0) AS words
FROM article WHERE id <= $1 ORDER BY id DESC LIMIT $2;
