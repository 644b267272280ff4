-- Categories: rules, corrections and models.
SELECT;
