-- JSON and page sources, robots.txt and WebSub.
SELECT;
