-- A publisher whose home is the domain $1, at the address $2. It has no name of its own yet.
INSERT INTO publisher (name, named, home, url) VALUES ($1, false, $1, $2) RETURNING id;
