-- The site's own secret.
SELECT value FROM site_option WHERE name = 'secret';
