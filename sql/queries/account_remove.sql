-- Its sessions go with it.
DELETE FROM account WHERE id = $1;
