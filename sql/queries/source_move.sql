-- Gives source $1, and the articles in its words, to publisher $2. $3 is its title, if it has none.
WITH its_articles AS (
    UPDATE article SET publisher_id = $2
    WHERE id = ANY (ARRAY(SELECT article_id FROM listing WHERE source_id = $1)) AND origin_id = $1
      AND publisher_id <> $2
)
UPDATE source SET publisher_id = $2, settled = true, title = coalesce(title, $3) WHERE id = $1;
