-- Whether anyone has voted or become a partner, and whether votes flow to or from another site.
SELECT EXISTS (SELECT FROM vote) OR EXISTS (SELECT FROM partner_version) AS has_data,
       EXISTS (SELECT FROM peer_slot)
       OR EXISTS (SELECT FROM pg_subscription JOIN pg_database ON subdbid = pg_database.oid
                  WHERE datname = current_database() AND starts_with(subname, 'likes_')) AS is_linked;
