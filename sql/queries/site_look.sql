-- What the operator has set of the site's look.
SELECT min(value) FILTER (WHERE name = 'name') AS name, min(value) FILTER (WHERE name = 'colour') AS colour,
       string_to_array(min(value) FILTER (WHERE name = 'regions'), ' ') AS regions,
       min(value) FILTER (WHERE name = 'about') AS about, min(value) FILTER (WHERE name = 'privacy') AS privacy,
       min(value) FILTER (WHERE name = 'logo_tag') AS logo_tag
FROM site_option WHERE name IN ('name', 'colour', 'regions', 'about', 'privacy', 'logo_tag');
