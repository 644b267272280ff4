-- Those of the articles $1 that are alone in their stories, in the order of time. `known`: clustered before.
SELECT lone.*
FROM (SELECT DISTINCT unnest($1)) AS given (id),
     LATERAL (SELECT id, publisher_id, published_at, language, title, summary, left(content, 600) AS content,
                     (SELECT true FROM story_profile WHERE story_profile.id = given.id) IS NOT NULL AS known
              FROM article
              WHERE id = given.id AND story_id IS NULL
                AND (SELECT true FROM article WHERE story_id = given.id LIMIT 1) IS NULL OFFSET 0) AS lone
ORDER BY published_at, lone.id;
