"""The study file. All of the SQL is here."""
