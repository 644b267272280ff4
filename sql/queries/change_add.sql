-- Notes a change.
INSERT INTO change_record (actor, action, subject, detail) VALUES ($1, $2, $3, $4);
