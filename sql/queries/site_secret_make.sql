-- Makes $1 the site's secret unless it has one, and gives the one that it has.
INSERT INTO site_option AS old VALUES ('secret', $1) ON CONFLICT (name) DO UPDATE SET value = old.value RETURNING value;
