-- How many sources are active, and how many of them bring nothing to a page for the site's own region.
SELECT count(*) AS active, count(*) FILTER (WHERE failures > 0) AS failing,
       count(*) FILTER (WHERE region IS NULL) AS regionless
FROM source WHERE state = 'active' AND kind <> 'webhook';
