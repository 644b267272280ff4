-- The indexes, from 0, of those of the addresses $1 that are on a blocked domain.
SELECT ARRAY(SELECT position - 1 FROM unnest($1) WITH ORDINALITY AS asked (url, position)
             WHERE EXISTS (SELECT FROM blocked_domain WHERE domain = ANY (url_domains(url)) OFFSET 0)) AS blocked;
