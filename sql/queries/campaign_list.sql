-- The newest $2 below the id $1: of every kind if $3, and otherwise campaigns and alerts.
SELECT * FROM campaign_shown
WHERE id = ANY (ARRAY((SELECT id FROM campaign WHERE $3 AND id < $1 ORDER BY id DESC LIMIT $2)
                      UNION ALL
                      (SELECT id FROM campaign WHERE NOT $3 AND id < $1 AND kind IN ('campaign', 'alert')
                       ORDER BY id DESC LIMIT $2)))
ORDER BY id DESC;
