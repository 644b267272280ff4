-- Ends session $1, or all those of account $2.
DELETE FROM account_session WHERE token_key = $1 OR account_id = $2;
