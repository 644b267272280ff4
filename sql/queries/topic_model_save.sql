-- Ends the training of language $1, which took in $2 lessons and $3 articles. $7 is NULL if that gave no model.
UPDATE topic_model
SET fresh = greatest(fresh - $2, 0), leased_until = '-infinity', trained_at = now(), articles = $3, format = $4,
    categories = $5, examples = $6, weights = $7, version = CASE WHEN $7 IS NULL THEN 0 ELSE topic_version() END
WHERE language = $1;
