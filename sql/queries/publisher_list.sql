-- The publishers with ids from $1 to $2.
SELECT id, name, url,
       ARRAY(SELECT domain FROM publisher_domain WHERE publisher_id = publisher.id ORDER BY domain) AS domains
FROM publisher
WHERE id BETWEEN $1 AND $2
ORDER BY id;
