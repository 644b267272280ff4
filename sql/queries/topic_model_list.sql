-- Every language that has had a labelled article.
SELECT language, CASE WHEN weights IS NOT NULL THEN trained_at END AS trained_at, articles, categories, examples
FROM topic_model ORDER BY articles DESC, language;
