-- Of the stories $1, the places (from 1) of the first $3 that are not hidden and have an article in view $2.
SELECT ARRAY(SELECT place FROM unnest($1) WITH ORDINALITY AS given (story_id, place)
             WHERE (SELECT true FROM story_articles(given.story_id) WHERE is_in_view(regions, categories, $2) LIMIT 1)
               AND (SELECT hidden FROM story WHERE id = given.story_id) IS NOT TRUE
             ORDER BY place LIMIT $3) AS places;
