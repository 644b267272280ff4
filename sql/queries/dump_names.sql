-- Where our objects are, and the names that the migrations $1 give them. The database may hold other programs' too.
SELECT (SELECT relnamespace::bigint FROM pg_class WHERE oid = to_regclass('schema_migration')) AS namespace,
       ARRAY(SELECT DISTINCT made[1]
             FROM unnest($1) AS script,
                  regexp_matches(script, '^CREATE (?:OR REPLACE |UNLOGGED )?(?:TABLE|VIEW|FUNCTION) (\w+)', 'gn') AS made
       ) AS names;
