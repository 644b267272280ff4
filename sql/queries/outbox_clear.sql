-- Drops deployment $1's rows, before it is built anew.
DELETE FROM outbox WHERE deployment_id = $1;
