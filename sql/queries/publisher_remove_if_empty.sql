-- Removes publisher $1 if it has neither a source nor an article.
DELETE FROM publisher
WHERE id = $1 AND NOT EXISTS (SELECT FROM source WHERE publisher_id = $1)
  AND NOT EXISTS (SELECT FROM article WHERE publisher_id = $1);
