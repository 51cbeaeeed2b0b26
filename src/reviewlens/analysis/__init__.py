"""Tables of results: what a study says."""
