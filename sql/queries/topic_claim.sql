-- What there is to do for categories, in a release whose models have format $1.
SELECT sweeping, due, due_lessons FROM topic_claim($1);
