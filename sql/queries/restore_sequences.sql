-- Sets the sequences from the JSON $1, a million further on. Ids given out since the backup live on in links, mails
-- and caches, and must not come to mean another article or another subscriber.
SELECT setval(seqrelid, least(value::bigint + 1000000, seqmax))
FROM jsonb_each_text($1::jsonb) JOIN pg_sequence ON seqrelid = to_regclass(quote_ident(key));
