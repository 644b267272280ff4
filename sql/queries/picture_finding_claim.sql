-- The arguments are those of picture_finding_claim().
SELECT kind, detail, ceil(extract(epoch FROM until - now()))::bigint AS lifetime FROM picture_finding_claim($1, $2);
