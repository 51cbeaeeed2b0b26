"""Language, sentences, markup and term keys."""
