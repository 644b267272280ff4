-- What the categories of article $1, or of that whose address has key $2, rest on.
SELECT id, title, language, categories, labels, coalesce(corrected, '{}') AS corrected, coalesce(ruled, '{}') AS ruled,
       array_remove(ARRAY[stated], NULL) AS stated, coalesce(sourced, '{}') AS sourced,
       coalesce(hinted, '{}') AS hinted, coalesce(guessed, '{}') AS guessed
FROM article
WHERE id = coalesce($1, (SELECT id FROM article WHERE url_key = $2),
                    (SELECT article_id FROM article_alias WHERE url_key = $2));
