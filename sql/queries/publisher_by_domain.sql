-- Who owns the domain $1.
SELECT publisher_id FROM publisher_domain WHERE domain = $1;
