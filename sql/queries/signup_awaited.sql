-- A row if subscriber $1 may still confirm.
SELECT id FROM subscriber WHERE id = $1 AND confirm_by > now();
