-- How many votes the order $1 has changed, at the sites that have reported.
SELECT sum(votes)::bigint AS votes FROM command_done WHERE id = $1;
