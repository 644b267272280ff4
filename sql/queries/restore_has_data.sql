-- Whether the site has more than `tidings init` gives it.
SELECT (EXISTS (SELECT FROM publisher) OR EXISTS (SELECT FROM subscriber) OR EXISTS (SELECT FROM suppression)
        OR EXISTS (SELECT FROM reader) OR EXISTS (SELECT FROM campaign) OR EXISTS (SELECT FROM api_key)
        OR EXISTS (SELECT FROM topic_rule) OR EXISTS (SELECT FROM blocked_domain)
        OR EXISTS (SELECT FROM account OFFSET 1)) AS has_data, false AS is_linked;
