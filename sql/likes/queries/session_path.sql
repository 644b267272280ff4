-- In the news site's database our tables have a schema of their own. Elsewhere there is none, and it is passed by.
SELECT set_config('search_path', 'tidings_likes, ' || current_setting('search_path'), false);
