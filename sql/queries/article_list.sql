-- The articles $1, in that order, less those that are gone.
SELECT shown.*
FROM unnest($1) WITH ORDINALITY AS asked (id, position),
     LATERAL (SELECT * FROM article_shown WHERE id = asked.id OFFSET 0) AS shown
ORDER BY position;
