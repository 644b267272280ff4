-- How many connections this role may have to this database at once: the least of the server's, the role's and the
-- database's limits. The last two do not bind a superuser.
SELECT least(current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int,
             CASE WHEN NOT rolsuper THEN least(nullif(rolconnlimit, -1), nullif(datconnlimit, -1)) END)::bigint
FROM pg_roles, pg_database
WHERE rolname = session_user AND datname = current_database();
