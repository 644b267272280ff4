-- Adds a rule, unless there is the same one already, and gives its id. NULL if there are $9 rules.
WITH same AS (
    SELECT id FROM topic_rule
    WHERE (publisher_id, url, title, tag, author, category, label, drops) IS NOT DISTINCT FROM
          ($1, $2, $3, $4, $5, $6, $7, $8)
), added AS (
    INSERT INTO topic_rule (publisher_id, url, title, tag, author, category, label, drops)
    SELECT $1, $2, $3, $4, $5, $6, $7, $8
    WHERE NOT EXISTS (SELECT FROM same) AND (SELECT count(*) FROM topic_rule) < $9
    RETURNING id
)
SELECT coalesce((SELECT min(id) FROM same), (SELECT id FROM added));
