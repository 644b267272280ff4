-- Applies the rules' verdicts, and has the sweep go on from id $1. An article whose words have changed since they were
-- read is passed by, as ingest has judged it anew. Lists arrive as lines.
WITH verdict AS (
    SELECT id, drops, string_to_array(nullif(verdict.ruled, ''), E'\n') AS ruled,
           string_to_array(verdict.labels, E'\n') AS labels, words
    FROM unnest($2, $3, $4, $5, $6) AS verdict (id, words, drops, ruled, labels)
), dropped AS (
    DELETE FROM article USING verdict
    WHERE article.id = ANY ($2) AND article.id = verdict.id AND drops
      AND hashtextextended(concat(publisher_id, url, title, author, tags), 0) = words
    RETURNING 1
), changed AS (
    UPDATE article
    SET ruled = verdict.ruled, labels = verdict.labels,
        categories = article_categories(corrected, verdict.ruled, stated, sourced, hinted, guessed)
    FROM verdict
    WHERE article.id = ANY ($2) AND article.id = verdict.id AND NOT drops
      AND hashtextextended(concat(publisher_id, url, title, author, tags), 0) = words
    RETURNING 1
), moved AS (
    UPDATE topic_sweep SET sweep_from = $1 WHERE one
)
SELECT (SELECT count(*) FROM changed) AS changed, (SELECT count(*) FROM dropped) AS dropped;
