-- The model of language $1 in format $2. Its weights are left out if it is still version $3.
SELECT version, categories, examples, CASE WHEN version <> $3 THEN weights END AS weights
FROM topic_model WHERE language = $1 AND format = $2 AND weights IS NOT NULL;
