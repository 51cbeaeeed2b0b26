"""The page and its JSON API: parse, call the library, show."""
