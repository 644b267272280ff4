-- Indexes the articles $1, published at $2, by the words $3.
INSERT INTO article_search SELECT id, published_at, words::tsvector FROM unnest($1, $2, $3) AS given (id, published_at, words)
ON CONFLICT (article_id) DO UPDATE SET published_at = excluded.published_at, words = excluded.words;
