-- Gives article $1 the categories $2, whatever else is said of it. An empty list takes that back.
UPDATE article
SET corrected = nullif($2, '{}'),
    categories = article_categories(nullif($2, '{}'), ruled, stated, sourced, hinted, guessed)
WHERE id = $1
RETURNING id;
