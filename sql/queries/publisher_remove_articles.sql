-- Removes publisher $1's articles. They leave no tombstones, so adding the publisher again brings them back.
DELETE FROM article WHERE publisher_id = $1;
