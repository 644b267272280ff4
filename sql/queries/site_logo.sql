-- The operator's logo.
SELECT decode(value, 'base64') AS logo FROM site_option WHERE name = 'logo';
