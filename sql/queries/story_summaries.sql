-- The stories that have or had the ids $1, less the hidden, as view $2 shows them: a row for the best article of each of
-- their $3 best publishers. Of the articles of a story's last twelve hours, the first with a summary and a picture is the
-- best. `may_lead`: no other is freer to read, or more in the view.
WITH pins AS MATERIALIZED (
    SELECT ARRAY(SELECT present.story_id FROM story_pin, story_now(story_pin.story_id) AS present
                 WHERE unpinned IS NULL) AS pinned
), hot AS MATERIALIZED (
    SELECT ARRAY(SELECT story_id FROM story_board, unnest(stories, scores) AS listed (id, until), story_now(listed.id)
                 WHERE view = $2 AND trending AND until > extract(epoch FROM now())) AS trending
), wanted AS (
    SELECT story_id, min(place) AS place FROM unnest($1) WITH ORDINALITY AS given (id, place), story_now(given.id)
    GROUP BY story_id
)
SELECT wanted.story_id AS story, article_count, publisher_count, first_at, latest_at, broke_at,
       coalesce(breaking_until > now(), false) AS breaking, wanted.story_id = ANY (trending) AS trending,
       wanted.story_id = ANY (pinned) AS pinned, faults[:3] = least_faults[:3] AS may_lead, shown.*
FROM pins, hot, wanted
LEFT JOIN LATERAL (SELECT * FROM story WHERE id = wanted.story_id OFFSET 0) AS story ON true,
LATERAL (
    SELECT *, count(*) OVER () AS publisher_count, min(faults) OVER () AS least_faults
    FROM (SELECT DISTINCT ON (publisher_id) *
          FROM (SELECT id, publisher_id, published_at, count(*) OVER () AS article_count,
                       min(published_at) OVER () AS first_at, max(published_at) OVER () AS latest_at,
                       ARRAY['sponsored' = ANY (labels), 'paywalled' = ANY (labels),
                             NOT is_in_view(regions, categories, $2),
                             published_at < max(published_at) OVER () - interval '12 hours',
                             coalesce(summary, '') = '', thumbnail IS NULL] AS faults
                FROM story_articles(wanted.story_id)) AS every
          ORDER BY publisher_id, faults, published_at, id) AS each_best
    ORDER BY faults, published_at, id LIMIT $3
) AS best,
LATERAL (SELECT * FROM article_shown WHERE id = best.id OFFSET 0) AS shown
WHERE hidden IS NOT TRUE
ORDER BY place, faults, best.published_at, best.id;
