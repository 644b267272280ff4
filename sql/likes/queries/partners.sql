-- Every partner.
SELECT name, secret, origins FROM partner ORDER BY name;
