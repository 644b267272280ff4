-- The argument is that of picture_condemn().
SELECT picture_condemn($1);
